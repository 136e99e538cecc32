//! The keywords of a file's `#pragma multi_compile` lines.

/// On each line, keywords exclude each other. The first is the default, and underscores mean none.
pub(crate) type Lines = [Vec<String>];

pub(crate) fn all(lines: &Lines) -> impl Iterator<Item = &str> {
    lines.iter().flatten().map(String::as_str).filter(|word| is_keyword(word))
}

/// The keywords that are defined: of each line the last that was `enabled`, or else its default.
pub(crate) fn chosen(lines: &Lines, enabled: &[String]) -> Vec<String> {
    let of_line = |line: &Vec<String>| last_enabled(line, enabled).or(line.first()).cloned();
    lines.iter().filter_map(of_line).filter(|word| is_keyword(word)).collect()
}

/// All that [`chosen`] can give while the lines of `fixed` stay as those set them, unless there
/// are more than `most`.
#[cfg(feature = "compile")]
pub(crate) fn combinations(
    lines: &Lines,
    fixed: &[String],
    most: usize,
) -> Option<Vec<Vec<String>>> {
    let mut combinations = vec![Vec::new()];
    for line in lines.iter().filter(|line| !line.is_empty()) {
        let choices = last_enabled(line, fixed).map_or(&line[..], std::slice::from_ref);
        if combinations.len() * choices.len() > most {
            return None;
        }
        let longer = combinations.iter().flat_map(|earlier: &Vec<String>| {
            let with = |word: &String| {
                earlier.iter().chain([word]).filter(|word| is_keyword(word)).cloned().collect()
            };
            choices.iter().map(with)
        });
        combinations = longer.collect();
    }
    Some(combinations)
}

fn last_enabled<'a>(line: &[String], enabled: &'a [String]) -> Option<&'a String> {
    enabled.iter().rfind(|word| line.contains(word))
}

fn is_keyword(word: &str) -> bool {
    word.contains(|c| c != '_')
}
