//! Checks `choose` and `choose_both`.

use super::Checker;
use super::logs::what_it_does;
use super::methods::has_order;
use crate::fault::Fault;
use crate::syntax::ast::{self, ExprKind};
use crate::tree::{Effects, Expr, Kind, LocalId, Offer, Options};
use crate::{Diagnostic, RecordType, Span, Type, Value};

impl Checker<'_> {
    /// That is a likelier slip than any other reason for too few arguments.
    pub(super) fn refuse_choice_without_side(&mut self, function: &ast::Name, given: &[ast::Argument]) -> Option<()> {
        match (function.text.as_str(), given.first().map(|it| &it.value)) {
            ("choose", Some(ast::Expr { kind: ExprKind::Text(name), span })) => {
                let label = format!("write `choose(first, \"{name}\", ...)`, or `second`");
                self.error("`choose` must first say which side chooses", *span, label)
            }
            _ => Some(()),
        }
    }

    pub(super) fn choose(&mut self, given: &[&ast::Expr], hint: Option<&Type>, span: Span) -> Option<Expr> {
        let (side, name) = (self.side(given[0]), self.choice_name(given[1]));
        let offer = self.offer(side, name.unwrap_or_default(), given[2], given.get(3).copied(), hint)?;
        let ty = offer.option_type().clone();
        Some(self.made(Kind::Choose(name?.into(), vec![offer]), ty, span))
    }

    pub(super) fn choose_both(&mut self, given: &[&ast::Expr], span: Span) -> Option<Expr> {
        if let [_, _, _, only] = given {
            let label = "give the second side's after this, as in `option => 0` if it has no liking";
            return self.error("`choose_both` takes a rating for each side, or none", only.span, label);
        }
        let name = self.choice_name(given[0]);
        let [first, second] = [0, 1].map(|at| {
            let side = Expr::constant(Value::from_word(at as i64, &Type::side()), Type::side(), span);
            self.offer(side, name.unwrap_or_default(), given[1 + at], given.get(3 + at).copied(), None)
        });
        let offers = [first?, second?];
        let picks = Type::Record(RecordType::picks(offers.each_ref().map(|offer| offer.option_type().clone())));
        let ty = self.within_limits(picks, span)?;
        Some(self.made(Kind::Choose(name?.into(), offers.into()), ty, span))
    }

    fn side(&mut self, written: &ast::Expr) -> Expr {
        let side = self.value(written, Some(&Type::side()));
        if side.ty.fits(&Type::side()) {
            return self.fit(side, &Type::side());
        }
        let label = match (written.as_name(), &side.ty) {
            (Some(name @ ("first" | "second")), _) => format!("your own `{name}` hides the side; write `Side.{name}`"),
            (_, Type::Enum(of)) if of.name == "Side" => {
                "this is your own `Side`; write `if ... { first } else { second }`".into()
            }
            (_, ty) => format!("this is {}; write `first`, `second`, or an `if` that gives one", ty.described()),
        };
        self.complain("`choose` needs the side that chooses", side.span, label);
        self.stand_in(Type::side(), side.span)
    }

    fn choice_name<'e>(&mut self, written: &'e ast::Expr) -> Option<&'e str> {
        match &written.kind {
            ExprKind::Text(name) if !name.trim().is_empty() => Some(name),
            _ => self.error(
                "a choice's name must be written out",
                written.span,
                "put what players and reports will call it in quotes, as in \"action\"",
            ),
        }
    }

    fn offer(
        &mut self,
        side: Expr,
        name: &str,
        options: &ast::Expr,
        rating: Option<&ast::Expr>,
        hint: Option<&Type>,
    ) -> Option<Offer> {
        let mut offer = Offer { side, options: self.options(name, options, hint)?, rating: None };
        if let Some(written) = rating {
            offer.rating = Some(self.rating(written, offer.option_type())?);
        }
        Some(offer)
    }

    fn options(&mut self, name: &str, written: &ast::Expr, hint: Option<&Type>) -> Option<Options> {
        if let ExprKind::Range { low, high, inclusive } = &written.kind {
            let [low, high] = [low, high].map(|end| self.expr_as(end, &Type::Int));
            return Some(Options::Range { low, high, inclusive: *inclusive });
        }
        let list = match self.enum_named(written) {
            Some(_) => self.looped_list(written)?,
            None => self.value(written, hint.map(|item| Type::list(item.clone(), 0, false)).as_ref()),
        };
        match &list.ty {
            ty if ty.is_unknown() => None,
            Type::List(of) if of.capacity == 0 => self.refuse(Fault::no_options(name).at(list.span)),
            Type::List(_) => Some(Options::List(list)),
            other => self.error(
                format!("a player cannot choose from {}", other.described()),
                list.span,
                "give a list such as `[strike, guard]`, a range such as `1..3`, or an enum's name",
            ),
        }
    }

    fn rating(&mut self, written: &ast::Expr, option: &Type) -> Option<(LocalId, Expr)> {
        let Some((name, body)) = written.as_lambda() else {
            let label = "write `option => number`, with the highest number for the option that you would take";
            return self.error("a rating must say what each option is worth", written.span, label);
        };
        let visible = self.body.visible.len();
        let local = self.add_local(&name.text, option.clone(), false, name.span);
        let rating = self.value(body, None);
        let rating = self.present(rating);
        self.body.visible.truncate(visible);
        if rating.effects.has(Effects::ACTS) {
            let what =
                if rating.effects.has(Effects::LEAVES) { "return or leave a loop" } else { what_it_does(&rating) };
            let diagnostic = Diagnostic::error(format!("a rating may not {what}"))
                .at(rating.span, "only some players work it out, and the battle must be the same for all");
            let advice = "rate an option by its average, such as `3.5` for `1d6`";
            return self.refuse(if what == "draw" { diagnostic.note(advice) } else { diagnostic });
        }
        if !has_order(&rating.ty) {
            let title = format!("a rating must be a number, but this is {}", rating.ty.described());
            return self.error(title, rating.span, "give the highest number for the option that you would take");
        }
        Some((local, rating))
    }
}
