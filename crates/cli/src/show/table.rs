//! Columns that line up, whatever colours and scripts are in them.

use std::fmt;

use unicode_width::UnicodeWidthStr;

pub struct Table {
    alignments: Vec<u8>,
    rows: Vec<Vec<String>>,
}

fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// The width of what comes before a figure's decimal point.
fn lead(text: &str) -> usize {
    width(&text[..text.find(['.', '%']).unwrap_or(text.len())])
}

impl Table {
    /// One letter for each column: `l` for left, `r` for right, or `.` for the decimal point.
    pub fn aligned(alignments: &str) -> Table {
        Table { alignments: alignments.into(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![String::new(); self.rows.len()];
        for (column, alignment) in self.alignments.iter().enumerate() {
            let cells = || self.rows.iter().map(|row| row.get(column).map_or("", String::as_str));
            let before = |cell: &str| match alignment {
                b'l' => 0,
                b'r' => width(cell),
                _ => lead(cell),
            };
            let most_before = cells().map(before).max().unwrap_or(0);
            let whole = cells().map(|cell| most_before - before(cell) + width(cell)).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells()).filter(|_| whole > 0) {
                let left = most_before - before(cell);
                *line += &format!("  {}{cell}{}", " ".repeat(left), " ".repeat(whole - left - width(cell)));
            }
        }
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}
