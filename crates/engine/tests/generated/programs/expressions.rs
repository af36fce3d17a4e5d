//! Writes random expressions of a given type.

use super::*;

impl Writer {
    /// An expression of exactly this type, where a narrower one would change what can be done with it.
    pub(super) fn typed(&mut self, ty: Ty, depth: usize) -> String {
        self.place(ty, false).filter(|_| self.rng.u8(..4) > 0).unwrap_or_else(|| self.literal(ty, depth))
    }

    pub(super) fn expr(&mut self, ty: Ty, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        let text = match self.rng.u8(..if depth == 0 { 5 } else { 14 }) {
            0..3 => self.place(ty, false),
            3 | 5 | 6 => self.draw(ty, inner),
            4 => None,
            7 => self.call(ty, inner),
            8 => Some(format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.expr(Bool, inner),
                self.expr(ty, inner),
                self.expr(ty, inner)
            )),
            _ => self.operation(ty, inner),
        };
        text.unwrap_or_else(|| self.literal(ty, inner))
    }

    pub(super) fn literal(&mut self, ty: Ty, depth: usize) -> String {
        let mut items = |count: std::ops::RangeInclusive<usize>, item: Ty| {
            format!(
                "[{}]",
                (0..self.rng.usize(count)).map(|_| self.expr(item, depth / 2)).collect::<Vec<_>>().join(", ")
            )
        };
        match ty {
            Few => items(2..=4, Int),
            Many => items(7..=11, Int),
            Team => items(2..=4, Unit),
            Grid => items(2..=2, Few),
            Floats => items(3..=3, Float),
            Stats => items(3..=3, Int),
            Dice if self.is_quiet => "3".into(),
            Dice => self.any(&["(1d2 + 1)", "2d2", "3", "kept(1d3 - 2)"]).into(),
            Int if self.is_wild(60) => self
                .any(&["9223372036854775807", "(-9223372036854775807 - 1)", "4611686018427387904", "3037000500"])
                .into(),
            Int => self.any(&["0", "1", "1", "2", "2", "3", "4", "7", "(-1)", "(-3)"]).into(),
            Float if self.is_wild(40) => {
                self.any(&["1e308", "1e-308", "9.3e18", "4503599627370497.0", "0.49999999999999994"]).into()
            }
            Float => self
                .any(&["0.5", "115%", "(-2.5)", "0.1", "3.0", "0.0", "1.5", "0.3", "(0.1 * 3)", "70%", "(1 / 3)"])
                .into(),
            Bool => self.any(&["true", "false"]).into(),
            Element => self.any(&["fire", "water", "Element.leaf"]).into(),
            Text => self.any(&["\"Imp\"", "\"Ant\"", "\"Orc\"", "\"Orc\"", "\"Elf\""]).into(),
            Unit if self.rng.bool() => self.any(&["Ant", "Orc", "units[1]"]).into(),
            Unit => format!("Unit(element: {}, hp: {})", self.any(&["fire", "water"]), self.rng.u8(..9)),
            Outcome => format!("[win, loss, draw][mod({}, 3)]", self.expr(Int, 2)),
        }
    }

    fn draw(&mut self, ty: Ty, depth: usize) -> Option<String> {
        self.draws_left = self.draws_left.checked_sub(1).filter(|_| !self.is_quiet)?;
        if self.has_choices && (ty == Few || self.rng.bool()) {
            return self.choice(ty, depth);
        }
        let kind = self.rng.u8(..5);
        Some(match ty {
            Int if self.is_wild(6) => format!(
                "{}({}, {})",
                self.any(&["roll", "dice"]),
                self.any(&["0", "1", "12", "(-2)"]),
                self.expr(Int, depth)
            ),
            Int if kind == 0 => format!("dice(mod({}, 3), 2)", self.expr(Int, depth)),
            Int if kind == 1 => format!("roll(-1, mod({}, 3))", self.expr(Int, depth)),
            Int if kind == 2 => format!("pick({})", self.typed(Few, 0)),
            Int if kind == 3 && self.rng.bool() => format!("throw({})", self.expr(Dice, depth)),
            Few if kind == 0 => format!("{}.shuffled()", self.typed(Few, 0)),
            Int => self.any(&["1d2", "1d3", "2d2", "roll(0, 3)"]).into(),
            Bool if kind == 0 => format!("chance(clamp({}, 0, 1))", self.expr(Float, depth)),
            Bool if kind == 1 => format!("(roll(0, 3) + {} > {})", self.expr(Int, 0), self.expr(Int, 0)),
            Bool if self.is_wild(8) => format!("chance({})", self.expr(Float, depth)),
            Bool => self.any(&["chance(50%)", "chance(0.1)", "chance(75%)", "chance(0)", "chance(1)"]).into(),
            Float if self.is_wild(2) => {
                format!("uniform({}, {})", self.any(&["0", "(-3)", "0.5"]), self.expr(Float, depth))
            }
            Float => format!("pick({})", self.typed(Floats, 0)),
            Element if kind == 0 => format!("pick([fire, water, leaf], {})", self.typed(Floats, 0)),
            Element => format!("pick([fire, water, leaf], [1, 0.5, mod({}, 2)])", self.expr(Int, depth)),
            Unit if kind < 2 => "pick(units)".into(),
            Unit => format!("pick({})", self.typed(Team, 0)),
            _ => return None,
        })
    }

    fn operation(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let patterns: &[&str] = match ty {
            Int => &[
                "($i + $i)",
                "($i + $i)",
                "($i - $i)",
                "($i - $i)",
                "($i * $i)",
                "($i // 2)",
                "($i // max($i, 1))",
                "mod($i, -3)",
                "($i // $i)",
                "mod($i, $i)",
                "min($i, $i)",
                "max($i, $i, $i)",
                "clamp($i, -1, 4)",
                "abs($i)",
                "(-$i)",
                "pow($i, mod($i, 4))",
                "floor($f)",
                "ceil($f)",
                "round($f)",
                "trunc($f)",
                "($f // 0.5)",
                "$w.len()",
                "$w.sum()",
                "$m.sum()",
                "$w.min()",
                "$m.max()",
                "$w.count($i)",
                "total($w)",
                "total($m)",
                "$t.count($u)",
                "$w.index_of($i)",
                "($w + $m).sum()",
                "$t.map(u => u.hp + #).sum()",
                "$w.max_by(n => mod(n, 3))",
                "$t.count(u => u.hp > #)",
                "$m.sorted_by(n => -n // 2)[1]",
                "$s.count($f)",
                "$w.sorted_by(n => mod(n, 4) * 0.1 / max(mod(n, 4), 1))[0]",
                "$u.top",
                "$u.marks.len()",
                "(match $i { 0 => $i, 1..3 | 7 => $i, _ => $i })",
            ],
            Float => &[
                "($f + $f)",
                "($f - $i * 1.0)",
                "($f - $f)",
                "($i * 0.1 + $i * 0.1)",
                "($f * $f)",
                "($i / 4)",
                "($f / $f)",
                "($i / max($i, 1))",
                "min($f, $f)",
                "max($f, $i)",
                "abs($f)",
                "(-$f)",
                "sqrt(abs($f))",
                "sqrt($f)",
                "exp(min($f, 3))",
                "ln(abs($f) + 1)",
                "pow(abs($f), $f)",
                "mod($f, 1.5)",
                "$s.sum()",
                "$s.max()",
            ],
            Bool => &[
                "($i < $i)",
                "($i <= $i)",
                "($i > $i)",
                "($i >= $i)",
                "($i == $i)",
                "($i != $i)",
                "($f < $f)",
                "($f >= $i)",
                "($f == $f)",
                "($b and $b)",
                "($b or $b)",
                "(not $b)",
                "($b == $b)",
                "($e == $e)",
                "($e < $e)",
                "($u == $u)",
                "($w != $w)",
                "($x == $x)",
                "($i in $w)",
                "($i in 0..$i)",
                "($f in 0..<2)",
                "($e in [fire, leaf])",
                "$t.any(u => u.hp > #)",
                "$w.all(n => n != #)",
            ],
            Unit => &[
                "$u.with(hp: $i, top: #)",
                "$u.remade(hp: $i)",
                "Unit(luck: $f, hp: $i, element: $e)",
                "units[[$x, $x][1]]",
                "units[mod($i, 3)]",
                "$t.min_by(u => u.luck)",
                "$u.with(marks: [$i], name: $x)",
            ],
            Few => &[
                "$w.sorted()",
                "$w.reversed()",
                "[$i; 3]",
                "$w.map(n => n - #)",
                "$w.indices()",
                "($u.marks + [$i, $i])",
                "$w.filter(n => n != #)",
                "$u.marks",
            ],
            Many => &["$m.sorted()", "$m.reversed()", "$w", "[$i; 10]", "($w + $w)"],
            Floats => &["$s.sorted()", "$s.reversed()"],
            Team => &["$t.reversed()", "units", "$t.sorted_by(u => u.element)", "$t.filter(u => u.hp != #)"],
            Stats => &["[$i; Element]"],
            Grid => &["[$w, $w.reversed()]", "[$w; 2]"],
            _ => return None,
        };
        let pattern = self.any(patterns);
        Some(self.filled(pattern, depth))
    }

    /// In a pattern, `$` and a letter stand for an expression of some type, and `#` for a number that changes nothing.
    pub(super) fn filled(&mut self, pattern: &str, depth: usize) -> String {
        let was_quiet = std::mem::replace(&mut self.is_quiet, true);
        let number = if pattern.contains('#') { self.expr(Int, 0) } else { String::new() };
        self.is_quiet = was_quiet;
        let pattern = pattern.replace('#', &number);
        let mut parts = pattern.split('$');
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| {
            let ty = [
                ('i', Int),
                ('f', Float),
                ('b', Bool),
                ('e', Element),
                ('x', Text),
                ('u', Unit),
                ('w', Few),
                ('m', Many),
                ('s', Floats),
                ('t', Team),
            ];
            let ty = ty.into_iter().find(|(letter, _)| part.starts_with(*letter)).unwrap().1;
            text + &self.expr(ty, depth) + &part[1..]
        })
    }
}
