//! Checks formulas, and turns a call of one into a choice among plain functions, as a `match` on its text would be.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::budget::NODE;
use super::{Body, Checker, Progress};
use crate::fault::Fault;
use crate::suggest::{self, counted};
use crate::syntax::ast::{self, Name, TypeName};
use crate::syntax::{free_names, parse_expression, parse_type};
use crate::tree::{Argument, Effects, Expr, Function, Kind};
use crate::{Diagnostic, Formula, FormulaType, Span, Type, Value};

/// No function of a pack can have this name.
const NAME: &str = ".formula";

type ShapeAndText = (Arc<str>, Arc<str>);

#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// By the shape of a formula's type: the types of its arguments, and then of its result.
    signatures: FxHashMap<Arc<str>, Option<Arc<[Type]>>>,
    functions: FxHashMap<ShapeAndText, Progress<Arc<Function>>>,
    /// How many of those that were met have been checked.
    count: usize,
    /// The types that have been written, and whose own types have not been looked up yet.
    unseen: Vec<Arc<FormulaType>>,
}

/// The value of a constant, or of a part of one.
fn plain_value(expr: &Expr) -> Option<&Value> {
    match &expr.kind {
        Kind::Constant(value) => Some(value),
        Kind::Field(record, field) => plain_value(record).filter(|it| it.present().is_some())?.parts().get(*field),
        Kind::Index(list, index) => plain_value(list)?.parts().get(usize::try_from(plain_value(index)?.word()).ok()?),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn formula_type(
        &mut self,
        parameters: &[ast::Parameter],
        result: &TypeName,
        home: Span,
    ) -> Option<Type> {
        self.report_repeats(parameters.iter().map(|parameter| &parameter.name));
        if let Some(odd) = parameters.iter().find(|parameter| parameter.changeable || parameter.limit.is_some()) {
            return self.error(
                "a formula only reads its arguments",
                odd.name.span,
                "give it a name and a type, and no more",
            );
        }
        let types = || parameters.iter().map(|parameter| &parameter.ty).chain([result]);
        let spelt: Vec<String> = types().map(|ty| crate::bare_rules(self.source(ty.span()))).collect();
        if let Some((inner, _)) = types().zip(&spelt).find(|(_, text)| text.split(' ').any(|word| word == "fn")) {
            return self.error("a formula cannot take or give a formula", inner.span(), "use a record that holds one");
        }
        let names = parameters.iter().map(|parameter| parameter.name.text.clone()).collect();
        let written = self.source(home).split_whitespace().collect::<Vec<_>>().join(" ");
        let ty = Arc::new(FormulaType { home, written, names, shape: spelt.join(", ").into() });
        if !self.scope.formulas.signatures.contains_key(&ty.shape) {
            Arc::make_mut(&mut self.scope.formulas).unseen.push(ty.clone());
        }
        Some(Type::Formula(ty))
    }

    fn formula_signature(&mut self, ty: &FormulaType) -> Option<Arc<[Type]>> {
        if !self.scope.formulas.signatures.contains_key(&ty.shape) {
            let Some(TypeName::Formula { parameters, result, .. }) = parse_type(self.source(ty.home), ty.home) else {
                return None;
            };
            let outer = std::mem::take(&mut self.body);
            let types: Arc<[Type]> =
                parameters.iter().map(|it| &it.ty).chain([&*result]).map(|it| self.type_of(it)).collect();
            let is_sound = !std::mem::replace(&mut self.body, outer).is_broken;
            Arc::make_mut(&mut self.scope.formulas).signatures.insert(ty.shape.clone(), is_sound.then_some(types));
        }
        self.scope.formulas.signatures[&ty.shape].clone()
    }

    /// `(a, b) => ...`, where a formula is expected.
    #[inline(never)]
    pub(super) fn written_formula(
        &mut self,
        names: &[Name],
        body: &ast::Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        let ty = match hint {
            Some(Type::Formula(ty)) => ty,
            Some(Type::Unknown) => return None,
            _ => {
                let advice = "it goes in a list's method, in `choose`, or where a type such as `fn(a: Stats) -> int` is declared";
                return self.error("`=>` cannot be used here", span, advice);
            }
        };
        let is_variable = |name: &str| names.iter().all(|own| own.text != name) && self.local_named(name).is_some();
        if let Some((name, at)) = free_names(self.source(body.span), body.span).into_iter().find(|it| is_variable(it.0))
        {
            let advice = "it can read only its own arguments, params and tables; make this one of its arguments";
            return self.error(format!("a formula cannot use the variable `{name}`"), at, advice);
        }
        let texts: Vec<&str> = names.iter().map(|name| name.text.as_str()).collect();
        let formula = Formula::new(ty, &texts, self.source(body.span));
        self.mention_formula(&formula, body.span, names.iter().map(|name| name.span).collect());
        Some(Expr::constant(self.formula_at(formula, body.span), Type::Formula(ty.clone()), span))
    }

    /// It is checked once something calls it, or at the end, so it may read the very table that it stands in.
    pub(super) fn formula_at(&mut self, formula: Formula, span: Span) -> Value {
        self.meet(&formula, span);
        self.mention_formula(&formula, span, Vec::new());
        formula.into()
    }

    /// Those that nothing has called.
    pub(super) fn check_formulas(&mut self) {
        while !self.scope.formulas.unseen.is_empty() || self.scope.formulas.count < self.scope.flow.met.len() {
            let checked = Arc::make_mut(&mut self.scope.formulas);
            let Some(ty) = checked.unseen.pop() else {
                let (formula, body) = self.scope.flow.met[checked.count].clone();
                checked.count += 1;
                self.formula(&formula, body, body);
                continue;
            };
            self.formula_signature(&ty);
        }
    }

    fn formula(&mut self, formula: &Formula, body: Span, used_at: Span) -> Option<Arc<Function>> {
        let key = (formula.ty.shape.clone(), formula.text.clone());
        let function = match self.scope.formulas.functions.get(&key).cloned() {
            Some(Progress::Done(function)) => function,
            Some(Progress::Started) => {
                let since = self.open_formulas.last().filter(|(open, _)| *open == body).map(|(_, since)| *since);
                self.refuse_circle(body, since.unwrap_or(self.calling.len()), used_at)
            }
            None => {
                Arc::make_mut(&mut self.scope.formulas).functions.insert(key.clone(), Progress::Started);
                let outer = std::mem::take(&mut self.body);
                self.open_formulas.push((body, self.calling.len()));
                let function = self.deeper(body, |checker| checker.formula_body(formula, body)).flatten().map(Arc::new);
                self.open_formulas.pop();
                self.body = outer;
                Arc::make_mut(&mut self.scope.formulas).functions.insert(key, Progress::Done(function.clone()));
                function
            }
        };
        self.body.is_broken |= function.is_none();
        function
    }

    /// The functions of `calling` from `since` on lie on the circle.
    pub(super) fn refuse_circle<T>(&mut self, formula: Span, since: usize, used_at: Span) -> Option<T> {
        let between = suggest::listed(self.calling[since..].iter().map(|id| self.declaration(*id).name.text.as_str()));
        let through = if between.is_empty() { String::new() } else { format!(", through {between}") };
        let diagnostic =
            Diagnostic::error(format!("this formula may call itself{through}")).at(formula, "Tilt has no recursion");
        let advice =
            "a call such as `skill.damage(a, b)` may be of any formula in that column; `Fire.damage(a, b)` is of one";
        let diagnostic = if used_at == formula { diagnostic } else { diagnostic.at(used_at, "the circle closes here") };
        self.refuse(diagnostic.note(advice))
    }

    pub(super) fn formula_body(&mut self, formula: &Formula, span: Span) -> Option<Function> {
        let (types, (names, text)) = (self.formula_signature(&formula.ty)?, formula.parts());
        let (result, arguments) = types.split_last()?;
        if names.len() != arguments.len() {
            let title = format!("this formula has {}, but needs {}", counted(names.len(), "argument"), arguments.len());
            return self.error(title, span, format!("start it with `({}) =>`", formula.ty.names.join(", ")));
        } else if text.starts_with('=') {
            return self.error("a formula in Tilt does not start with `=`", span.part(0, 1), "remove it");
        }
        let mut mistakes = Vec::new();
        let written = parse_expression(text, span, &mut mistakes).filter(|_| mistakes.is_empty());
        mistakes.into_iter().for_each(|mistake| self.report(mistake));
        let written = written?;
        self.body = Body { result: Some(result.clone()), ..Body::default() };
        let names: Vec<Name> = names.into_iter().map(|name| Name { text: name.into(), span }).collect();
        self.report_repeats(names.iter().filter(|name| name.text != "_"));
        names.iter().zip(arguments).for_each(|(name, ty)| _ = self.add_local(&name.text, ty.clone(), false, span));
        let body = self.expr_as(&written, result);
        self.finish_function(NAME, arguments.len(), body)
    }

    /// `skill.damage(user, target)`
    pub(super) fn apply(&mut self, callee: Expr, arguments: &[ast::Argument], span: Span) -> Option<Expr> {
        let callee = self.present(callee);
        let ty = match &callee.ty {
            Type::Formula(ty) => ty.clone(),
            Type::Unknown => return None,
            other => return self.error(format!("{} cannot be called", other.described()), span, "only a formula can"),
        };
        let types = self.formula_signature(&ty)?;
        let (result, wanted) = types.split_last()?;
        if arguments.len() != wanted.len() {
            let title =
                format!("this formula takes {}, but is given {}", counted(wanted.len(), "argument"), arguments.len());
            return self.refuse(Diagnostic::error(title).at(span, "").at(ty.home, "declared here"));
        }
        let known = if let Some(Value::Formula(formula)) = plain_value(&callee) { Some(formula.clone()) } else { None };
        let (effects, (keep, callee)) = (callee.effects, self.kept(callee));
        let (mut statements, mut given) = (Vec::from_iter(known.is_none().then_some(keep)), Vec::new());
        for ((argument, ty), name) in arguments.iter().zip(wanted).zip(&ty.names) {
            self.refuse_other_label(argument, name);
            let value = self.expr_as(&argument.value, ty);
            let (keep, value) = self.kept(value);
            statements.push(keep);
            given.push(Argument::Copy(value));
        }
        let mut effects = statements.iter().fold(effects, |all, statement| all | statement.effects);
        let candidates = match known.as_ref().map(|it| Formula { ty: it.ty.clone(), text: it.text.clone() }) {
            Some(formula) => {
                let body = self.meet(&formula, span);
                vec![(formula, body)]
            }
            None => self.candidates(&ty),
        };
        let mut branches = Vec::new();
        for (formula, body) in candidates {
            self.afford(NODE * (2 + given.len()), span)?;
            let Some(function) = self.formula(&formula, body, span) else { continue };
            self.include_tracks(&function.tracks);
            let call = self.made(Kind::Call(function, given.clone()), result.clone(), span);
            effects = effects | call.effects.without(Effects::VARIES);
            let own = Expr::constant(formula.into(), callee.ty.clone(), span);
            branches.push((self.made(Kind::Equal(Box::new(callee.clone()), Box::new(own)), Type::Bool, span), call));
        }
        let choice = match known.and_then(|_| branches.pop()) {
            Some((_, call)) => call,
            None => {
                let hint = "give it as an argument, or in a setting".into();
                let stranger =
                    Kind::Fail(Arc::new(Fault { title: "this formula is not one of the pack's".into(), hint }));
                let stranger = self.made(stranger, result.clone(), span);
                self.made(Kind::If(branches, Box::new(stranger)), result.clone(), span)
            }
        };
        statements.push(choice);
        // The variables that hold its arguments are nobody else's business.
        Some(Expr { effects, ..self.made(Kind::Block(statements), result.clone(), span) })
    }
}
