//! Finds declarations by their shape: a type, a name, and what can follow a declared name.

use super::tokens::Tokens;

/// One declared variable, parameter, member or function. The numbers are token indices.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub name: String,
    /// The type, without its template arguments.
    pub type_name: String,
    /// Words such as `static` and `const` before the type.
    pub qualifiers: Vec<String>,
    pub at: usize,
    /// The bracket around it. `None` at file level and in a `cbuffer`.
    pub enclosing: Option<usize>,
    /// The opening brace of its `cbuffer`.
    pub cbuffer: Option<usize>,
}

impl Declaration {
    pub fn is_global(&self) -> bool {
        self.enclosing.is_none()
    }

    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|word| word == qualifier)
    }

    /// Whether it is a buffer, texture or sampler.
    pub fn is_resource(&self) -> bool {
        let name = self.type_name.trim_start_matches("RW");
        let textures = ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Sampler", "sampler"];
        textures.iter().any(|prefix| name.starts_with(prefix))
            || ["StructuredBuffer", "ByteAddressBuffer"].iter().any(|suffix| name.ends_with(suffix))
            || matches!(name, "Buffer" | "ConstantBuffer")
    }

    /// Whether it is a uniform or resource, which the program sets.
    pub fn is_input(&self, tokens: &Tokens) -> bool {
        let is_own = ["static", "groupshared", "typedef"].iter().any(|word| self.has(word));
        self.is_global() && !is_own && tokens.at(self.at + 1) != "("
    }

    fn is_visible_at(&self, tokens: &Tokens, index: usize) -> bool {
        let end = self.enclosing.map_or(tokens.len(), |open| {
            let close = tokens.closing(open);
            // Parameters last through the body that follows them.
            if tokens.at(close + 1) == "{" { tokens.closing(close + 1) } else { close }
        });
        (self.at..end).contains(&index)
    }
}

/// The numbers of a built-in type: `""` for `float`, `"3"` for `int3`, `"4x4"` for `half4x4`.
pub fn numeric_shape(type_name: &str) -> Option<&str> {
    let scalars = [
        "bool",
        "int",
        "uint",
        "dword",
        "half",
        "float",
        "double",
        "min16float",
        "min10float",
        "min16int",
        "min12int",
        "min16uint",
    ];
    let shape = scalars.iter().find_map(|scalar| type_name.strip_prefix(scalar))?;
    matches!(shape.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4'])
        .then_some(shape)
}

/// The declaration, among `all`, that the name at `index` refers to.
pub fn resolve<'a>(
    all: &'a [Declaration],
    tokens: &Tokens,
    index: usize,
) -> Option<&'a Declaration> {
    let (name, earlier) =
        (tokens.at(index), &all[..all.partition_point(|found| found.at <= index)]);
    earlier.iter().rfind(|found| found.name == name && found.is_visible_at(tokens, index))
}

/// Every declaration, in order.
pub fn declarations(tokens: &Tokens) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let mut brackets = Vec::new();
    // Whether a comma would continue the last declaration, as in `float a, b;`.
    let mut in_list = false;
    for index in 0..tokens.len() {
        match tokens.nesting(index) {
            1 => brackets.push(index),
            -1 => drop(brackets.pop()),
            _ => in_list &= tokens.at(index) != ";",
        }
        if !tokens.is_name(index)
            || !matches!(tokens.at(index + 1), ";" | "," | "[" | "=" | ":" | "(" | ")")
        {
            continue;
        }
        let cbuffer = brackets.last().copied().filter(|&open| opens_cbuffer(tokens, open));
        let enclosing = brackets.last().copied().filter(|_| cbuffer.is_none());
        let name = tokens.at(index).to_owned();
        if let Some(type_at) = type_before(tokens, index) {
            let words = (0..type_at).rev().take_while(|&word| tokens.is_name(word));
            let qualifiers = words.map(|word| tokens.at(word).into()).collect();
            let type_name = tokens.at(type_at).into();
            found.push(Declaration { name, type_name, qualifiers, at: index, enclosing, cbuffer });
            in_list = true;
        } else if let Some(last) = found.last().filter(|last| last.enclosing == enclosing)
            && in_list
            && tokens.before(index) == ","
        {
            found.push(Declaration { name, at: index, ..last.clone() });
        }
    }
    found
}

fn opens_cbuffer(tokens: &Tokens, open: usize) -> bool {
    // The longest header is `cbuffer Name : register(b0, space0)`.
    let header =
        (0..open).rev().take(9).take_while(|&index| !matches!(tokens.at(index), ";" | "{" | "}"));
    tokens.at(open) == "{" && header.into_iter().any(|index| tokens.at(index) == "cbuffer")
}

fn type_before(tokens: &Tokens, name: usize) -> Option<usize> {
    let mut index = name.checked_sub(1)?;
    if tokens.at(index) == ">" {
        let is_argument =
            |index| tokens.is_name(index) || tokens.is_number(index) || tokens.at(index) == ",";
        let open = (0..index).rev().find(|&index| !is_argument(index))?;
        index = open.checked_sub(1).filter(|_| tokens.at(open) == "<")?;
    }
    (tokens.is_name(index) && !tokens.is_statement(index)).then_some(index)
}
