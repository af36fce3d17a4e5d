//! For each outcome of a stretch, one run of plain dice that gives it. An error is reported with these.

use crate::dice::Answer;

/// `None` is the trail of no draws.
pub type Trail = Option<u32>;

enum Piece {
    Drawn(Trail, Vec<Answer>),
    Joined(Trail, Trail),
}

#[derive(Default)]
pub struct Trails {
    pieces: Vec<Piece>,
}

impl Trails {
    fn add(&mut self, piece: Piece) -> Trail {
        self.pieces.push(piece);
        Some(self.pieces.len() as u32 - 1)
    }

    pub fn extended(&mut self, before: Trail, answers: Vec<Answer>) -> Trail {
        self.add(Piece::Drawn(before, answers))
    }

    pub fn joined(&mut self, first: Trail, second: Trail) -> Trail {
        self.add(Piece::Joined(first, second))
    }

    pub fn answers(&self, trail: Trail) -> Vec<Answer> {
        let (mut backwards, mut open) = (Vec::new(), Vec::from_iter(trail));
        while let Some(piece) = open.pop() {
            match &self.pieces[piece as usize] {
                Piece::Drawn(before, answers) => {
                    backwards.extend(answers.iter().rev());
                    open.extend(before);
                }
                Piece::Joined(first, second) => open.extend(first.iter().chain(second)),
            }
        }
        backwards.reverse();
        backwards
    }
}
