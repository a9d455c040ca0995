//! The language of conditions, for selectors and behaviours alike: comparisons of keys and numbers,
//! joined by and, or and not.

use crate::Problem;

const MOST_CHARACTERS: usize = 4096;
const MOST_NESTING: usize = 64;

/// A condition as it was written. Each word is a name or a number.
#[derive(Debug)]
pub(crate) enum Expression<'a> {
    Flag(&'a str),
    Compare(&'a str, Accepts, &'a str),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// The orders (less, equal, greater) that a comparison accepts.
pub(crate) type Accepts = [bool; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Word,
    Compare(Accepts),
    And,
    Or,
    Not,
    Open,
    Close,
}

const SYMBOLS: [(&str, Token); 11] = [
    ("<=", Token::Compare([true, true, false])),
    (">=", Token::Compare([false, true, true])),
    ("==", Token::Compare([false, true, false])),
    ("!=", Token::Compare([true, false, true])),
    ("<", Token::Compare([true, false, false])),
    (">", Token::Compare([false, false, true])),
    ("&&", Token::And),
    ("||", Token::Or),
    ("!", Token::Not),
    ("(", Token::Open),
    (")", Token::Close),
];

/// The rest of BehaviorTree.CPP's scripting language.
const REFUSED: [(&str, &[&str]); 6] = [
    ("assignment", &[":=", "+=", "-=", "*=", "/=", "="]),
    ("arithmetic", &["+", "-", "*", "/", "%"]),
    ("bitwise operator", &["&", "|", "^", "~"]),
    ("string", &["'", "\"", ".."]),
    ("ternary operator", &["?", ":"]),
    ("statement separator", &[";"]),
];

fn refusal(rest: &str) -> Problem {
    let known = REFUSED.iter().find_map(|(what, symbols)| {
        symbols.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| (*what, *symbol))
    });
    let first = &rest[..rest.chars().next().map_or(0, char::len_utf8)];
    let (what, symbol) = known.unwrap_or(("character", first));
    let remedy = match symbol {
        "=" => "compare with `==`",
        "{" => "name a key without braces",
        _ => "a condition has only comparisons, and, or, not and brackets",
    };
    Problem::new(format!("the {what} `{symbol}` is not supported; {remedy}"))
}

fn begins_value(rest: &str) -> bool {
    !(rest.is_empty() || rest.starts_with(['<', '>', '=', ')']) || rest.starts_with("!="))
}

fn tokens(text: &str) -> Result<Vec<(Token, &str)>, Problem> {
    if text.chars().count() > MOST_CHARACTERS {
        return Err(Problem::new(format!("it is over {MOST_CHARACTERS} characters long")));
    }
    let mut rest = text.trim().trim_end_matches(';');
    let mut tokens: Vec<(Token, &str)> = Vec::new();
    while !rest.is_empty() {
        let after_value = matches!(tokens.last(), Some((Token::Word | Token::Close, _)));
        let signed = !after_value
            && rest
                .strip_prefix(['-', '+'])
                .is_some_and(|r| r.starts_with(|c: char| c.is_ascii_digit()));
        let prefix = usize::from(signed || rest.starts_with('@'));
        // Combining marks are not alphanumeric, but many scripts cannot spell a name without them.
        let in_word = |c: char| {
            c.is_ascii_alphanumeric() || "_.".contains(c) || !(c.is_ascii() || c.is_whitespace())
        };
        let word = rest[prefix..].find(|c| !in_word(c)).map_or(rest.len(), |end| prefix + end);
        let (token, length) = match SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
            Some((symbol, token)) => (*token, symbol.len()),
            None if word == prefix || rest.starts_with("..") => return Err(refusal(rest)),
            // Where no operator can stand, its word is a key's name.
            None => match &*rest[..word].to_ascii_lowercase() {
                "and" if after_value => (Token::And, word),
                "or" if after_value => (Token::Or, word),
                "not" if begins_value(rest[word..].trim_start()) => (Token::Not, word),
                _ => (Token::Word, word),
            },
        };
        tokens.push((token, &rest[..length]));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The value of a number, `true` or `false`.
pub(crate) fn literal(word: &str) -> Option<f64> {
    match &*word.trim().to_ascii_lowercase() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => number.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

/// How many comparisons `text` makes; a bare flag is one.
pub(crate) fn count_comparisons(text: &str) -> usize {
    let tokens = tokens(text).unwrap_or_default();
    let count = |wanted: fn(&Token) -> bool| tokens.iter().filter(|(t, _)| wanted(t)).count();
    count(|token| *token == Token::Word).saturating_sub(count(|t| matches!(t, Token::Compare(_))))
}

/// Parses `text` and hands it to `compile`. A problem in either quotes the condition.
pub(crate) fn read<T>(
    text: &str,
    compile: impl FnOnce(&Expression<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let whole = tokens(text).and_then(|tokens| {
        let mut parser = Parser { rest: &tokens };
        let expression = parser.any(0)?;
        if parser.rest.is_empty() {
            compile(&expression)
        } else {
            Err(parser.expected("`and` or `or`"))
        }
    });
    whole.map_err(|problem| {
        let shown: String = text.trim().chars().take(60).collect();
        let more = if shown.len() < text.trim().len() { "…" } else { "" };
        Problem::new(format!("in the condition `{shown}{more}`: {}", problem.message))
    })
}

struct Parser<'a> {
    rest: &'a [(Token, &'a str)],
}

impl<'a> Parser<'a> {
    fn take(&mut self, wanted: Token) -> bool {
        let found = self.rest.first().is_some_and(|(token, _)| *token == wanted);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn expected(&self, what: &str) -> Problem {
        Problem::new(match self.rest.first() {
            Some((_, found)) => format!("expected {what}, found `{found}`"),
            None => format!("expected {what} at the end"),
        })
    }

    fn any(&mut self, depth: usize) -> Result<Expression<'a>, Problem> {
        let mut alternatives = vec![vec![self.single(depth)?]];
        loop {
            if self.take(Token::Or) {
                alternatives.push(Vec::new());
            } else if !self.take(Token::And) {
                return Ok(Expression::Any(
                    alternatives.into_iter().map(Expression::All).collect(),
                ));
            }
            let last = alternatives.len() - 1;
            alternatives[last].push(self.single(depth)?);
        }
    }

    fn single(&mut self, depth: usize) -> Result<Expression<'a>, Problem> {
        if depth > MOST_NESTING {
            return Err(Problem::new(format!("it nests more than {MOST_NESTING} deep")));
        }
        let rest = self.rest;
        match rest {
            // C++ reads this as `(!a) > b`, and most people as `!(a > b)`.
            [(_, "!"), (Token::Word, name), (Token::Compare(_), sign), ..] => {
                Err(Problem::new(format!("`!{name} {sign} …` is ambiguous; write `!(…)`")))
            }
            [(Token::Word, name), (Token::Open, _), ..] => {
                Err(Problem::new(format!("the function call `{name}(…)` is not supported")))
            }
            _ if self.take(Token::Not) => Ok(Expression::Not(Box::new(self.single(depth + 1)?))),
            _ if self.take(Token::Open) => {
                let inner = self.any(depth + 1)?;
                if self.take(Token::Close) { Ok(inner) } else { Err(self.expected("`)`")) }
            }
            _ => self.chain(),
        }
    }

    /// A flag, a comparison, or several in a row as in `20 <= hunger < 80`.
    fn chain(&mut self) -> Result<Expression<'a>, Problem> {
        let mut left = self.word()?;
        let mut links = Vec::new();
        while let [(Token::Compare(accepts), _), rest @ ..] = self.rest {
            self.rest = rest;
            let right = self.word()?;
            links.push(Expression::Compare(left, *accepts, right));
            left = right;
        }
        Ok(if links.is_empty() { Expression::Flag(left) } else { Expression::All(links) })
    }

    fn word(&mut self) -> Result<&'a str, Problem> {
        let [(Token::Word, word), rest @ ..] = self.rest else {
            return Err(self.expected("a key or a number"));
        };
        self.rest = rest;
        Ok(word)
    }
}
