//! The rules as they were written.

use crate::Span;
use crate::math::Comparison;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    pub kind: DeclarationKind,
    /// The names of the variables that it takes items out of, as in `deck.remove(0)`.
    pub shrunk: Vec<String>,
    /// All of it.
    pub span: Span,
    /// Whether a part of it could not be read, and is missing. Only an editor checks such a one.
    pub is_damaged: bool,
}

#[derive(Debug)]
pub enum DeclarationKind {
    Constant { is_param: bool, ty: Option<TypeName>, limit: Option<Expr>, value: Expr },
    Enum(Vec<Name>),
    Record(Vec<FieldDeclaration>),
    Table { row: TypeName, rows: Rows },
    Chart { rows: Name, columns: Name, cell: TypeName, sheet: SheetName },
    Function(FunctionDeclaration),
    Claim(Block),
}

#[derive(Debug)]
pub struct FunctionDeclaration {
    pub is_battle: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeName>,
    pub body: Block,
}

#[derive(Debug)]
pub enum Rows {
    Sheet(SheetName),
    Written(Vec<Expr>),
    /// Any other expression that gives a list.
    Computed(Expr),
}

#[derive(Debug)]
pub struct SheetName {
    pub file: Name,
    /// The sheet inside a workbook.
    pub tab: Option<Name>,
    pub keep: Keep,
    pub ignore: Ignore,
    /// The fields that are meant to have no column.
    pub without: Vec<Name>,
}

/// The lines of a sheet that are rows, though they look like totals or labels.
#[derive(Debug)]
pub enum Keep {
    All,
    Named(Vec<Name>),
}

/// The columns of a sheet that are meant to go unused.
#[derive(Debug, Default)]
pub struct Ignore {
    pub named: Vec<Name>,
    pub others: bool,
}

#[derive(Debug)]
pub struct FieldDeclaration {
    pub name: Name,
    pub ty: TypeName,
    /// A range, or the name of a table.
    pub limit: Option<Expr>,
    /// Its column's heading or letter, or its path in a JSON object, if that is not its name.
    pub column: Option<Name>,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub changeable: bool,
    pub ty: TypeName,
    /// As a field has.
    pub limit: Option<Expr>,
}

#[derive(Debug)]
pub enum TypeName {
    Named(Name),
    /// With no capacity, a list of any length.
    List {
        item: Box<TypeName>,
        capacity: Option<Box<Expr>>,
        exact: bool,
        span: Span,
    },
    /// `Status?`
    Optional(Box<TypeName>, Span),
    /// `fn(a: Stats, b: Stats) -> int`
    Formula {
        parameters: Vec<Parameter>,
        result: Box<TypeName>,
        span: Span,
    },
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let {
        name: Name,
        changeable: bool,
        ty: Option<TypeName>,
        value: Expr,
    },
    Assign {
        target: Expr,
        op: Option<Operator>,
        value: Expr,
    },
    /// With no condition, a `loop`.
    While(Option<Expr>, Block),
    For {
        name: Name,
        changeable: bool,
        over: Expr,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Log {
        kind: Name,
        /// What stands in brackets after the kind.
        named: Option<Vec<Argument>>,
        words: Vec<String>,
        values: Vec<Expr>,
    },
    Track {
        name: Name,
        key: Option<Expr>,
        op: Option<Operator>,
        value: Expr,
    },
    Expect(Expr),
    Expr(Expr),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(String),
    Dice(i64, i64),
    Name(String),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Vec<Expr>),
    Call(Name, Vec<Argument>),
    Method(Box<Expr>, Name, Vec<Argument>),
    List(Vec<Expr>),
    Repeat(Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Range {
        low: Box<Expr>,
        high: Box<Expr>,
        inclusive: bool,
    },
    If(Vec<(Expr, Block)>, Option<Block>),
    Match(Box<Expr>, Vec<Arm>),
    /// `item => value` or `(a, b) => value`.
    Lambda(Vec<Name>, Box<Expr>),
    /// A call of a formula that is an item of a list or a cell of a chart.
    Apply(Box<Expr>, Vec<Argument>),
    /// The default of a field that may be `none`, whatever else has that name.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
}

#[derive(Debug)]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Arm {
    pub patterns: Vec<Expr>,
    pub body: Block,
}

impl TypeName {
    pub fn span(&self) -> Span {
        match self {
            TypeName::Named(name) => name.span,
            TypeName::List { span, .. } | TypeName::Optional(_, span) | TypeName::Formula { span, .. } => *span,
        }
    }
}

impl Expr {
    /// `item => value`
    pub fn as_lambda(&self) -> Option<(&Name, &Expr)> {
        match &self.kind {
            ExprKind::Lambda(names, body) if names.len() == 1 => Some((&names[0], body)),
            _ => None,
        }
    }

    /// The expressions right inside it, but for those in its blocks.
    pub fn operands(&self) -> Vec<&Expr> {
        fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
            arguments.iter().map(|argument| &argument.value)
        }
        match &self.kind {
            ExprKind::Field(a, _) | ExprKind::Negate(a) | ExprKind::Not(a) | ExprKind::Lambda(_, a) => vec![a],
            ExprKind::Repeat(a, b) | ExprKind::Binary(_, a, b) | ExprKind::Range { low: a, high: b, .. } => vec![a, b],
            ExprKind::Index(base, indices) => [&**base].into_iter().chain(indices).collect(),
            ExprKind::Method(base, _, rest) | ExprKind::Apply(base, rest) => {
                [&**base].into_iter().chain(values(rest)).collect()
            }
            ExprKind::Call(_, arguments) => values(arguments).collect(),
            ExprKind::List(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl Declaration {
    pub fn sheet(&self) -> Option<&SheetName> {
        match &self.kind {
            DeclarationKind::Table { rows: Rows::Sheet(sheet), .. } | DeclarationKind::Chart { sheet, .. } => {
                Some(sheet)
            }
            _ => None,
        }
    }

    pub fn is_battle(&self) -> bool {
        matches!(&self.kind, DeclarationKind::Function(function) if function.is_battle)
    }

    /// What kind of thing it declares, to stand in a sentence.
    pub fn noun(&self) -> &'static str {
        match &self.kind {
            DeclarationKind::Constant { is_param: true, .. } => "a param",
            DeclarationKind::Constant { .. } => "a const",
            DeclarationKind::Enum(_) => "an enum",
            DeclarationKind::Record(_) => "a record",
            DeclarationKind::Table { .. } => "a table",
            DeclarationKind::Chart { .. } => "a chart",
            DeclarationKind::Function(function) if function.is_battle => "a battle",
            DeclarationKind::Function(_) => "a function",
            DeclarationKind::Claim(_) => "a claim",
        }
    }
}
