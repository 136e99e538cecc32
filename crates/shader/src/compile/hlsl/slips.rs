//! Slips in typing that glslang crashes on, where it should report them.

use std::collections::HashSet;

use super::declarations::Declaration;
use super::refusals::Refusal;
use super::tokens::Tokens;
use super::{group_size, prelude};

pub fn check(tokens: &Tokens, entry: &Declaration) -> Result<(), Refusal> {
    let slip = brackets_and_labels(tokens)
        .or_else(|| malformed_group_size(tokens))
        .or_else(|| unnamed_parameter(tokens, entry))
        .or_else(|| unknown_operand(tokens));
    slip.map_or(Ok(()), Err)
}

fn brackets_and_labels(tokens: &Tokens) -> Option<Refusal> {
    let (mut open, mut last_closed) = (Vec::new(), 0);
    for index in 0..tokens.len() {
        let token = tokens.at(index);
        match tokens.nesting(index) {
            1 => open.push((
                index,
                tokens.before(index) == ")" && tokens.before(last_closed) == "switch",
            )),
            -1 => {
                let Some((start, _)) = open.pop() else {
                    return Some((index, format!("this `{token}` closes nothing")));
                };
                if !matches!((tokens.at(start), token), ("(", ")") | ("[", "]") | ("{", "}")) {
                    return Some((
                        start,
                        format!("this `{}` is closed by `{token}`", tokens.at(start)),
                    ));
                }
                last_closed = start;
            }
            _ if matches!(token, "case" | "default") && !matches!(open.last(), Some((_, true))) => {
                return Some((index, format!("`{token}` belongs right inside a `switch`")));
            }
            _ => {}
        }
    }
    open.pop().map(|(start, _)| (start, format!("this `{}` is never closed", tokens.at(start))))
}

fn malformed_group_size(tokens: &Tokens) -> Option<Refusal> {
    let mut attributes = group_size::attributes(tokens).into_iter();
    let (name, _) = attributes.find(|(_, arguments)| !(1..=3).contains(&arguments.len()))?;
    Some((name, "write `[numthreads(x, y, z)]`, with three numbers".into()))
}

fn unnamed_parameter(tokens: &Tokens, entry: &Declaration) -> Option<Refusal> {
    let is_lone_type = |&index: &usize| {
        matches!(tokens.before(index), "(" | "," | "in")
            && tokens.at(index) != "void"
            && matches!(tokens.at(index + 1), ":" | "," | ")")
    };
    let lone = (entry.at + 2..tokens.closing(entry.at + 1)).find(is_lone_type)?;
    Some((lone, format!("each parameter of `{}` needs a type and a name", entry.name)))
}

/// Other uses of an unknown name get glslang's own error.
fn unknown_operand(tokens: &Tokens) -> Option<Refusal> {
    let follows = |index: usize, marks: &[&str]| marks.contains(&tokens.before(index));
    let may_declare = |&index: &usize| {
        tokens.is_name(index.wrapping_sub(1)) || follows(index, &[">", ",", "{", "}"])
    };
    let known: HashSet<_> = (0..tokens.len()).filter(may_declare).map(|it| tokens.at(it)).collect();
    let mut conditions = 0;
    let is_at_risk = |&index: &usize| {
        // Without a `?` before it, a colon leads to a semantic.
        conditions = match tokens.at(index) {
            ";" | "{" => 0,
            token => conditions + usize::from(token == "?"),
        };
        let is_branch = conditions > 0 && follows(index, &["?", ":"]);
        let is_stepped = tokens.is_increment(index + 1) || follows(index, &["++", "--"]);
        let name = tokens.at(index);
        (is_branch || is_stepped && !follows(index, &[".", "::"]))
            && tokens.is_name(index)
            && !matches!(tokens.at(index + 1), "(" | "::" | "<")
            && !(tokens.is_statement(index) || matches!(name, "true" | "false"))
            && !(known.contains(name) || prelude::offers(name))
    };
    let index = (0..tokens.len()).find(is_at_risk)?;
    Some((index, format!("'{}' : unknown variable", tokens.at(index))))
}
