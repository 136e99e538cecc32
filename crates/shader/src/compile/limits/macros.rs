//! Estimates what macros will expand to, before the preprocessor starts.
//!
//! Every `#if` counts as true, and of a name's definitions the longest counts. Names that are pasted
//! together, or passed to be called, are not followed.

use std::collections::HashMap;
use std::rc::Rc;

use super::{DEEPEST, Excess, LONGEST_STATEMENT};
use crate::compile::includes::FileId;
use crate::compile::lexer::{Place, split};
use crate::compile::text::{directive, logical_lines};

/// That all uses of macros expand to.
const MOST_TOKENS: usize = 1 << 21;

struct Macro<'a> {
    /// Each one's position. `None` for a macro without brackets.
    parameters: Option<HashMap<&'a str, usize>>,
    body: Vec<&'a str>,
}

pub fn check(files: &[(FileId, Rc<str>)]) -> Result<(), Excess> {
    let lines = files.iter().flat_map(|&(file, ref text)| {
        logical_lines(text).map(move |(line, text)| (Place { file, line }, text))
    });
    let lines: Vec<_> = lines.collect();
    let (mut macros, mut conditions) = (HashMap::<_, Macro>::new(), Vec::new());
    let (mut code, mut places) = (Vec::new(), Vec::new());
    for (place, line) in &lines {
        match directive(line) {
            Some(("define", rest)) => {
                let (name, new) = definition(rest);
                if macros.get(name).is_none_or(|old| old.body.len() < new.body.len()) {
                    macros.insert(name, new);
                }
            }
            Some(("if" | "elif", rest)) => conditions.push((*place, Vec::from_iter(split(rest)))),
            Some(_) => {}
            None => {
                code.extend(split(line));
                places.resize(code.len(), *place);
            }
        }
    }

    let mut expansion = Expansion { macros: &macros, active: Vec::new(), depth: 0, steps: 0 };
    for (place, tokens) in conditions {
        if expansion.all(&tokens, &|_| None).map_err(|why| (place, why))? > LONGEST_STATEMENT {
            return Err((place, format!("a condition has over {LONGEST_STATEMENT} tokens")));
        }
    }
    let (mut rest, mut total) = (&code[..], 0);
    while let Some(first) = rest.first() {
        if !macros.contains_key(first) {
            rest = &rest[1..];
            continue;
        }
        let place = places[code.len() - rest.len()];
        let sum = expansion.next(&mut rest, &|_| None).and_then(|size| within_limit(total + size));
        total = sum.map_err(|why| (place, format!("at `{first}`, {why}")))?;
    }
    Ok(())
}

fn definition(text: &str) -> (&str, Macro<'_>) {
    let name = split(text).next().unwrap_or_default();
    let rest = &text.trim_start()[name.len()..];
    let list = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let parameters = list.map(|(names, _)| names.split(',').map(str::trim).zip(0..).collect());
    (name, Macro { parameters, body: split(list.map_or(rest, |(_, body)| body)).collect() })
}

/// The size of the argument that a name stands for, if it is a parameter.
type Scope<'a> = &'a dyn Fn(&str) -> Option<usize>;

struct Expansion<'a> {
    macros: &'a HashMap<&'a str, Macro<'a>>,
    /// A macro does not expand within itself.
    active: Vec<&'a str>,
    depth: usize,
    /// Macros that expand to nothing take time too.
    steps: usize,
}

impl<'a> Expansion<'a> {
    fn all(&mut self, mut tokens: &[&'a str], scope: Scope) -> Result<usize, String> {
        let mut size = 0;
        while !tokens.is_empty() {
            size = within_limit(size + self.next(&mut tokens, scope)?)?;
        }
        Ok(size)
    }

    /// Takes a token, or a macro with its arguments, and gives the number of tokens that it becomes.
    fn next(&mut self, rest: &mut &[&'a str], scope: Scope) -> Result<usize, String> {
        let Some(&name) = rest.split_off_first() else { return Ok(0) };
        self.steps = within_limit(self.steps + 1)?;
        if let Some(size) = scope(name) {
            return Ok(size);
        }
        let is_used = |it: &&Macro| it.parameters.is_none() || rest.first() == Some(&"(");
        let used = self.macros.get(name).filter(is_used).filter(|_| !self.active.contains(&name));
        let Some(Macro { parameters, body }) = used else { return Ok(1) };
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(format!("macros nest over {DEEPEST} deep"));
        }
        let sizes = if parameters.is_some() { self.arguments(rest, scope)? } else { Vec::new() };
        self.active.push(name);
        let size = self.all(body, &|name| sizes.get(*parameters.as_ref()?.get(name)?).copied());
        self.active.pop();
        self.depth -= 1;
        size
    }

    /// Takes a list in brackets, and gives the size of each item.
    fn arguments(&mut self, rest: &mut &[&'a str], scope: Scope) -> Result<Vec<usize>, String> {
        *rest = &rest[1..];
        let (mut sizes, mut size, mut open) = (Vec::new(), 0, 0);
        while let Some(&token) = rest.first() {
            if open == 0 && matches!(token, "," | ")") {
                *rest = &rest[1..];
                sizes.push(std::mem::take(&mut size));
                if token == ")" {
                    break;
                }
            } else {
                open += i32::from(token == "(") - i32::from(token == ")");
                size = within_limit(size + self.next(rest, scope)?)?;
            }
        }
        Ok(sizes)
    }
}

fn within_limit(tokens: usize) -> Result<usize, String> {
    if tokens > MOST_TOKENS {
        return Err(format!("macros expand to over {MOST_TOKENS} tokens"));
    }
    Ok(tokens)
}
