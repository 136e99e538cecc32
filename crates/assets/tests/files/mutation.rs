//! Seeded damage to inputs. `MASSDRAW_FUZZ=100` runs a hundred times as many cases.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-0",
    "0.5",
    "255",
    "65536",
    "4294967295",
    "18446744073709551615",
    "1e-42",
    "3e38",
    "1e999",
];
const MARKS: [&str; 20] = [
    "\n", "\r", "\\\n", "\t", "\"", "#", "/", "//", "/*", "(", ")", "[", "]", "{", "}", ",", ".",
    "é", "\u{feff}", "\0",
];
const WORDS: [u32; 10] = [0, 1, 2, 3, 64, 0xffff, 0x1_0000, 0x7fff_ffff, 0x7fc0_0000, u32::MAX];

/// Calls `case` with `cases` seeds. It says whether its input was accepted, and both must happen,
/// or the damage would be too heavy or too light to test anything.
pub fn fuzz(cases: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let factor = std::env::var("MASSDRAW_FUZZ").map_or(1, |it| it.parse().expect("a number"));
    let (mut accepted, mut failed) = (0, Vec::new());
    for seed in 0..cases * factor {
        match catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => failed.push(seed),
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    println!("{accepted} of {} inputs were accepted", cases * factor);
    assert!((1..cases * factor).contains(&accepted));
}

/// Drops, repeats, swaps or replaces a few words or lines, or cuts the text short.
pub fn damaged_text(text: &str, random: &mut Rng) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let chars: Vec<char> = text.chars().collect();
    let pieces = chars.chunk_by(|&a, &b| is_word(a) && is_word(b)).map(String::from_iter);
    let mut pieces: Vec<String> = pieces.collect();
    for _ in 0..random.usize(1..4) {
        let [at, other] = [(); 2].map(|()| random.usize(..pieces.len()));
        let end = (at + random.usize(1..12)).min(pieces.len());
        let number = pieces[at..].iter().position(|it| it.starts_with(|c: char| c.is_numeric()));
        match random.u8(..16) {
            0 => pieces.truncate(at + 1),
            1 | 2 => pieces[at].clear(),
            3 | 4 => pieces[at..end].fill(String::new()),
            5 | 6 => pieces[other] = pieces[at..end].concat().repeat(random.usize(1..4)),
            7 | 8 => pieces.swap(at, other),
            9 | 10 => pieces[at] += MARKS[random.usize(..MARKS.len())],
            _ => pieces[at + number.unwrap_or(0)] = NUMBERS[random.usize(..NUMBERS.len())].into(),
        }
    }
    pieces.concat()
}

/// Changes a few bytes or 32-bit words, or cuts the bytes short.
pub fn damaged_bytes(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let [at, other] = [(); 2].map(|()| 4 * random.usize(..bytes.len() / 4));
        match random.u8(..12) {
            0 => bytes.truncate(at + 4),
            1..4 => bytes[at + random.usize(..4)] ^= 1 << random.u8(..8),
            4..6 => bytes[at] = random.u8(..),
            6..8 => bytes.copy_within(other..other + 4, at),
            _ => {
                bytes[at..at + 4].copy_from_slice(&WORDS[random.usize(..WORDS.len())].to_le_bytes())
            }
        }
    }
    bytes
}
