//! Parses what stands at the top of a file.

use super::ast::*;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use crate::{Diagnostic, Span, suggest};

pub const KEYWORDS: [&str; 9] = ["param", "const", "enum", "record", "table", "chart", "fn", "battle", "claim"];

impl Parser<'_, '_> {
    pub fn declarations(&mut self) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        loop {
            self.skip_line_ends();
            if self.peek().kind == Kind::End {
                return declarations;
            }
            let start = self.position();
            match self.declaration() {
                Ok(declaration) => declarations.push(declaration),
                Err(_) => {
                    while self.peek().kind != Kind::End && (self.position() == start || !self.sees_declaration()) {
                        self.advance();
                    }
                }
            }
        }
    }

    fn declaration(&mut self) -> Parsed<Declaration> {
        let (keyword, start) = (self.peek().text, self.peek().span);
        (self.is_damaged, self.is_cut_short) = (false, false);
        if !KEYWORDS.contains(&keyword) {
            return self.not_a_declaration();
        }
        self.advance();
        self.in_claim = keyword == "claim";
        let name = if self.in_claim { self.text("the claim in words, in quotes")? } else { self.name()? };
        let kind = match keyword {
            "param" | "const" => {
                let ty = self.after(":", Self::type_name)?;
                let limit = self.after("in", Self::range)?;
                self.expect("=")?;
                DeclarationKind::Constant { is_param: keyword == "param", ty, limit, value: self.expression()? }
            }
            "enum" => DeclarationKind::Enum(self.braced(true, |parser| parser.word("a value's name"))?),
            "record" => DeclarationKind::Record(self.braced(true, Self::field)?),
            "table" => self.table()?,
            "chart" => self.chart()?,
            "claim" => DeclarationKind::Claim(self.block()?),
            _ => DeclarationKind::Function(FunctionDeclaration {
                is_battle: keyword == "battle",
                parameters: self.bracketed("(", ")", Self::parameter)?,
                result: self.after("->", Self::type_name)?,
                body: self.block()?,
            }),
        };
        if !self.is_cut_short && !matches!(self.peek().kind, Kind::LineEnd | Kind::End) {
            return self.expected("a new line");
        }
        let (span, is_damaged) = (self.since(start), self.is_damaged || self.is_cut_short);
        Ok(Declaration { name, kind, shrunk: std::mem::take(&mut self.shrunk), span, is_damaged })
    }

    fn not_a_declaration<T>(&mut self) -> Parsed<T> {
        let mut diagnostic = self.unexpected("a declaration")?;
        let meant = match self.peek().text {
            "function" | "func" | "def" => Some("fn"),
            "struct" | "class" => Some("record"),
            "let" | "var" | "local" => Some("param"),
            word => suggest::nearest(word, KEYWORDS),
        };
        match meant {
            _ if self.sees("}") => diagnostic.labels[0].1 = "this closes nothing; remove it".into(),
            Some(meant) => diagnostic.labels[0].1 = format!("did you mean `{meant}`?"),
            None => diagnostic.notes.push(format!("a declaration starts with one of {}", suggest::listed(KEYWORDS))),
        }
        self.fail(diagnostic)
    }

    fn typed(&mut self, name: &Name) -> Parsed<TypeName> {
        if !self.eat(":") {
            let diagnostic = Diagnostic::error(format!("`{}` needs a type", name.text));
            return self.fail(diagnostic.at(name.span, format!("write it after a colon, as in `{}: int`", name.text)));
        }
        self.type_name()
    }

    fn field(&mut self) -> Parsed<FieldDeclaration> {
        let name = self.word("a field's name")?;
        let ty = self.typed(&name)?;
        let mut limit = self.after("in", Self::range)?;
        let column = self.after("from", |parser| parser.text("the column's heading or letter, in quotes"))?;
        if limit.is_none() {
            limit = self.after("in", Self::range)?;
        }
        let none = matches!(ty, TypeName::Optional(..)).then(|| Expr { kind: ExprKind::None, span: ty.span() });
        Ok(FieldDeclaration { name, ty, limit, column, default: self.after("=", Self::expression)?.or(none) })
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let changeable = self.eat("var");
        let name = self.name()?;
        Ok(Parameter { ty: self.typed(&name)?, limit: self.after("in", Self::range)?, name, changeable })
    }

    fn table(&mut self) -> Parsed<DeclarationKind> {
        self.expect(":")?;
        let row = self.type_name()?;
        let rows = match self.peek().text {
            "from" => Rows::Sheet(self.table_sheet()?),
            _ if self.eat("=") => match self.expression()? {
                Expr { kind: ExprKind::List(rows), .. } => Rows::Written(rows),
                other => Rows::Computed(other),
            },
            _ => return self.expected("`from \"file.csv\"` or `= [ ... ]`"),
        };
        Ok(DeclarationKind::Table { row, rows })
    }

    fn chart(&mut self) -> Parsed<DeclarationKind> {
        self.expect("[")?;
        let rows = self.name()?;
        self.expect(",")?;
        let columns = self.name()?;
        self.expect("]")?;
        self.expect(":")?;
        Ok(DeclarationKind::Chart { rows, columns, cell: self.type_name()?, sheet: self.sheet_name()? })
    }

    fn sheet_name(&mut self) -> Parsed<SheetName> {
        self.expect("from")?;
        let file = self.text("a file's name in quotes")?;
        let tab = self.after("sheet", |parser| parser.text("the sheet's name in quotes"))?;
        Ok(SheetName { file, tab, keep: Keep::Named(Vec::new()), ignore: Ignore::default(), without: Vec::new() })
    }

    /// With what the table says of its sheet's lines and columns, in any order.
    fn table_sheet(&mut self) -> Parsed<SheetName> {
        let mut sheet = self.sheet_name()?;
        loop {
            if self.eat("keep") {
                let named = |parser: &mut Self| parser.listed(|parser| parser.text("a row's name in quotes, or `all`"));
                match (if self.eat("all") { None } else { Some(named(self)?) }, &mut sheet.keep) {
                    (Some(more), Keep::Named(names)) => names.extend(more),
                    _ => sheet.keep = Keep::All,
                }
            } else if self.eat("ignore") {
                let columns = self.listed(|parser| match parser.eat("others") {
                    true => Ok(None),
                    false => parser.text("a column's heading in quotes, or `others`").map(Some),
                })?;
                sheet.ignore.others |= columns.iter().any(Option::is_none);
                sheet.ignore.named.extend(columns.into_iter().flatten());
            } else if self.eat("without") {
                sheet.without.extend(self.listed(|parser| parser.word("a field's name"))?);
            } else {
                return Ok(sheet);
            }
        }
    }

    /// One item or more, with commas between them. A line may end after a comma.
    fn listed<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            self.skip_line_ends();
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn type_name(&mut self) -> Parsed<TypeName> {
        let open = self.peek().span;
        let ty = if self.eat("[") {
            self.list_type(open)?
        } else if self.eat("(") {
            let inner = self.nested(Self::type_name)?;
            self.close(")", open, "`)`").map(|()| inner)?
        } else if self.eat("fn") {
            let parameters = self.nested(|parser| parser.bracketed("(", ")", Self::parameter))?;
            if !self.eat("->") {
                return self.expected("`->` and the type that the formula gives");
            }
            TypeName::Formula { parameters, result: Box::new(self.nested(Self::type_name)?), span: self.since(open) }
        } else {
            TypeName::Named(self.word("a type")?)
        };
        Ok(if self.eat("?") { TypeName::Optional(Box::new(ty), self.since(open)) } else { ty })
    }

    fn list_type(&mut self, open: Span) -> Parsed<TypeName> {
        let item = Box::new(self.nested(Self::type_name)?);
        let (mut capacity, mut exact) = (None, false);
        if self.eat(";") {
            exact = !self.eat("..");
            capacity = Some(Box::new(self.expression()?));
        }
        self.close("]", open, if capacity.is_some() { "`]`" } else { "`;` and a length" })?;
        Ok(TypeName::List { item, capacity, exact, span: self.since(open) })
    }
}
