//! Writes random choices.

use super::*;

impl Writer {
    /// No rating can fail or take a step, since only some players work it out. The name "both" marks a choice that is made at once.
    pub(super) fn choice(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let patterns: &[&str] = match ty {
            Int if self.is_wild(10) => &[r#"choose(@, "n", $i..<$i)"#, r#"choose(@, "n", $w.filter(n => n > 2))"#],
            Int => &[
                r#"choose(@, "n", $w)"#,
                r#"choose(@, "n", $w, n => mod(n, 3))"#,
                r#"choose(@, "n", 0..mod($i, 3))"#,
                r#"choose(@, "n", 1..<4, n => abs(n - 2) * 0.1)"#,
                r#"choose(@, "n", $m, n => [n, 1].max())"#,
                r#"choose_both("both", $w, 0..1).first"#,
                r#"choose_both("both", Element, $w, e => e, n => mod(n, 4)).second"#,
            ],
            Float => &[r#"choose(@, "f", $s)"#, r#"choose(@, "f", [0.3, 0.1 * 3, $f], f => -f)"#],
            Bool => &[r#"choose(@, "b", [true, false])"#, r#"(choose(@, "b", 1..2) == 1d2)"#],
            Element => &[r#"choose(@, "e", Element)"#, r#"choose(@, "e", [leaf, $e, $e], e => e)"#],
            Text => &[r#"choose(@, "x", [$x, $x, $x])"#],
            Unit => &[r#"choose(@, "u", units)"#, r#"choose(@, "u", $t)"#, r#"choose(@, "u", $t, u => u.hp)"#],
            Few => &[r#"choose(@, "w", [$w, $w], w => w.len()).map(n => n)"#],
            _ => return None,
        };
        let side = self.any(&["first", "first", "second", "(if $b { first } else { second })"]);
        let pattern = self.any(patterns).replace('@', side);
        Some(self.filled(&pattern, depth))
    }
}
