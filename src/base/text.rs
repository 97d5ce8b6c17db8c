//! Bytes to text, and text made safe to show.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;
use regex_lite::Regex;

/// Drops a byte-order mark and turns UTF-16 into UTF-8.
///
/// Bytes that are not text come back as they are, so that two different files never look alike.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::UTF_8.decode(bytes) {
        (Cow::Borrowed(text), _, _) => Cow::Borrowed(text.as_bytes()),
        (Cow::Owned(text), _, false) => Cow::Owned(text.into_bytes()),
        (Cow::Owned(_), _, true) => Cow::Borrowed(bytes),
    }
}

/// A source or a configuration as text.
pub fn decode_lossy(bytes: &[u8]) -> String {
    decode(bytes).to_str_lossy().into_owned()
}

/// A source with LF line ends. To a compiler, a lone CR ends a line too.
pub fn source_with_lf(bytes: &[u8]) -> Vec<u8> {
    decode(bytes).replace("\r\n", "\n").replace("\r", "\n")
}

/// A file as the grader would hold it: decoded, with LF line ends.
pub fn as_on_grader(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text = decode(bytes);
    match text.find(b"\r\n") {
        Some(_) => Cow::Owned(text.replace(b"\r\n", b"\n")),
        None => text,
    }
}

/// One line that is safe in a terminal and in XML: control, invisible and invalid bytes are escaped.
pub fn printable(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                ' '..='~' => shown.push(letter),
                _ if letter.is_ascii() => shown.extend((letter as u8).escape_ascii().map(char::from)),
                _ if is_invisible(letter) => shown.extend(letter.escape_unicode()),
                _ => shown.push(letter),
            }
        }
        let _ = write!(shown, "{}", chunk.invalid().escape_ascii());
    }
    shown
}

fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || letter.is_whitespace()
        || matches!(letter, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A path, made [`printable`].
pub fn show(path: impl AsRef<Path>) -> String {
    one_separator(printable(path.as_ref().as_os_str().as_encoded_bytes()).into()).into_owned()
}

/// A path for JSON, which does its own escaping.
pub fn path_text(path: &Path) -> Cow<'_, str> {
    one_separator(path.to_string_lossy())
}

/// Windows takes both separators, and a path that was typed with one and extended with the other has both.
fn one_separator(path: Cow<'_, str>) -> Cow<'_, str> {
    if cfg!(windows) { path.replace('/', "\\").into() } else { path }
}

/// The first `width` characters, made [`printable`].
pub fn clip(bytes: &[u8], width: usize) -> String {
    match bytes.char_indices().nth(width) {
        Some((end, _, _)) => printable(&bytes[..end]) + "…",
        None => printable(bytes),
    }
}

/// A token from a file, short enough for a message.
pub fn quote(token: &[u8]) -> String {
    format!("`{}`", clip(token, 32))
}

/// The first and last lines of a text, `most` in all, each made [`printable`].
pub fn excerpt(bytes: &[u8], most: usize) -> String {
    let total = bytes.lines().count();
    let hidden = most / 2..total.saturating_sub(most - most / 2);
    let mut shown: Vec<String> = Vec::new();
    for (index, line) in bytes.lines().enumerate() {
        if !hidden.contains(&index) {
            shown.push(clip(&line.replace(b"\t", b"    "), 200));
        } else if index == hidden.start {
            shown.push(format!("… {}", count(hidden.len(), "more line")));
        }
    }
    shown.join("\n")
}

/// The last `most` lines of a text, each made [`printable`]. `None` if it is blank.
pub fn tail(bytes: &[u8], most: usize) -> Option<String> {
    let text = bytes.trim_ascii_end();
    if text.is_empty() {
        return None;
    }
    match text.rfind_iter("\n").nth(most - 1) {
        Some(cut) => Some(format!("…\n{}", excerpt(&text[cut + 1..], most))),
        None => Some(excerpt(text, most)),
    }
}

/// The number of the line that holds the byte at `offset`, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The first few items, and how many more there are.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    const MAX_LISTED: usize = 5;
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(MAX_LISTED)).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// 1234567 as "1,234,567".
pub fn with_commas(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", indicatif::HumanCount(number.unsigned_abs()))
}

/// Compiles a pattern from cowbatch's own code, which is known to be valid.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoding_drops_marks_and_keeps_bytes_that_are_not_text() {
        assert_eq!(*decode(b"\xef\xbb\xbf10"), *b"10");
        assert_eq!(*decode(b"\xff\xfe1\x000\x00"), *b"10");
        assert_eq!(*decode(b"\xfe\xff\x001\x000"), *b"10");
        assert_eq!(*decode(b"caf\xe9"), *b"caf\xe9");
    }

    #[test]
    fn control_and_invalid_bytes_are_escaped() {
        assert_eq!(printable(b"\x1b[31m\t\r\xff"), r"\x1b[31m\t\r\xff");
        assert_eq!(printable("é\u{a0}\u{9b}\u{202e}".as_bytes()), r"é\u{a0}\u{9b}\u{202e}");
    }

    #[test]
    fn an_excerpt_keeps_both_ends() {
        assert_eq!(excerpt(b"1\n2\n3\n4\n5\n6\n7\n", 4), "1\n2\n… 3 more lines\n6\n7");
        assert_eq!(excerpt(b"1\n2\n3\n", 4), "1\n2\n3");
    }
}
