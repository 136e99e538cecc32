//! glslang crashes on a `[numthreads]` whose arguments are not up to three constants.

use std::ops::Range;

use super::tokens::Tokens;

/// The place of each such attribute's name, and its arguments, last first.
pub fn attributes(tokens: &Tokens) -> Vec<(usize, Vec<Range<usize>>)> {
    let is_attribute = |&index: &usize| {
        // An index such as `a[numthreads]` follows a name.
        tokens.at(index).eq_ignore_ascii_case("numthreads")
            && tokens.before(index) == "["
            && !tokens.is_name(index.wrapping_sub(2))
    };
    let with_arguments = |name: usize| {
        let (mut arguments, mut mark) = (Vec::new(), name + 1);
        while tokens.at(mark) == if arguments.is_empty() { "(" } else { "," } {
            arguments.push(mark + 1..tokens.expression_end(mark + 1));
            mark = tokens.expression_end(mark + 1);
        }
        (name, arguments)
    };
    (0..tokens.len()).rev().filter(is_attribute).map(with_arguments).collect()
}

/// Code that compiles only if the arguments are constant, and is safe to try. `None` if they are all
/// plain numbers.
pub fn trial(tokens: &Tokens) -> Option<Tokens> {
    let mut trial = None;
    for (name, arguments) in attributes(tokens) {
        let is_plain = |it: &Range<usize>| it.len() == 1 && tokens.is_number(it.start);
        let mut checks = String::new();
        for argument in arguments.into_iter().rev().filter(|it| !is_plain(it)) {
            let (number, value) = (argument.start, tokens.text(argument.clone()));
            checks += &format!("static int massdraw_threads_{number}[1 + 0 * (int)({value})];");
            trial.get_or_insert_with(|| tokens.clone()).replace(argument, "1");
        }
        let start = (0..name).rfind(|&index| matches!(tokens.at(index), ";" | "}"));
        trial.iter_mut().for_each(|trial| trial.insert(start.map_or(0, |it| it + 1), &checks));
    }
    trial
}
