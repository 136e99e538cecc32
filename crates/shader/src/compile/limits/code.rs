//! How deep preprocessed code nests, and how large it grows when functions and structs are put in
//! place of their names.

use std::collections::HashMap;

use super::{DEEPEST, Excess, LONGEST_STATEMENT};
use crate::compile::lexer::{Place, placed_tokens};
use crate::compile::text::is_identifier;

/// Far more than a driver compiles in reasonable time.
const MOST_INLINED_TOKENS: usize = 1 << 22;

type Token<'a> = (&'a str, Place);

pub fn check(preprocessed: &str) -> Result<(), Excess> {
    let tokens: Vec<_> = placed_tokens(preprocessed).collect();
    check_nesting(&tokens)?;
    check_inlining(&tokens)
}

fn at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |&(text, _)| text)
}

fn check_nesting(tokens: &[Token]) -> Result<(), Excess> {
    // For each open bracket, the length up to it, and whether it holds a list of separate items.
    let (mut open, mut length) = (Vec::<(usize, bool)>::new(), 0);
    for (index, &(token, place)) in tokens.iter().enumerate() {
        length += 1;
        let (before, in_list) =
            (at(tokens, index.wrapping_sub(1)), open.last().is_some_and(|it| it.1));
        match token {
            "(" | "[" => open.push((length, before == "]" || is_identifier(before))),
            "{" => open.push((length, before == "=" || in_list)),
            ")" | "]" | "}" => length = open.pop().map_or(0, |(length, _)| length),
            _ => {}
        }
        let ends_statement = matches!(token, ";" | "}") && at(tokens, index + 1) != "else";
        if ends_statement || token == "," && in_list {
            length = open.last().map_or(0, |&(length, _)| length);
        }
        if open.len() > DEEPEST {
            return Err((place, format!("brackets nest over {DEEPEST} deep")));
        }
        if length > LONGEST_STATEMENT {
            return Err((
                place,
                format!("a statement has over {LONGEST_STATEMENT} tokens; split it"),
            ));
        }
    }
    Ok(())
}

fn check_inlining(tokens: &[Token]) -> Result<(), Excess> {
    // By name, and whether it is a function's. Of overloads, the smallest counts.
    let mut sizes = HashMap::<(&str, bool), usize>::new();
    let (mut current, mut size, mut depth) = (("", false), 0, 0_usize);
    for (index, &(token, place)) in tokens.iter().enumerate() {
        let next = at(tokens, index + 1);
        if depth > 0 {
            size += sizes.get(&(token, next == "(")).unwrap_or(&1);
        } else if token == "struct" || next == "(" {
            (current, size) = (if next == "(" { (token, true) } else { (next, false) }, 0);
        }
        if size > MOST_INLINED_TOKENS {
            let (name, _) = current;
            let why = format!("with what it uses, `{name}` has over {MOST_INLINED_TOKENS} tokens");
            return Err((place, why));
        }
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token, "}" | ";") {
            let (name, size) = (std::mem::take(&mut current), std::mem::take(&mut size));
            if token == "}" {
                sizes.entry(name).and_modify(|least| *least = size.min(*least)).or_insert(size);
            }
        }
    }
    Ok(())
}
