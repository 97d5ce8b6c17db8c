//! The strings of a source that could name a file, and what the code does with each.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::tree::Node;
use crate::base::regex;

/// No path is longer on Windows.
const MAX_LENGTH: usize = 260;
/// The templates' functions that take a problem's name, in lower case.
const HELPERS: [&str; 4] = ["setio", "set_io", "kattio", "usaco"];
const WRITERS: [&str; 4] = ["ofstream", "Writer", "OutputStream", "PrintStream"];
const PRINTERS: [&str; 5] = ["print", "println", "printf", "puts", "perror"];
/// What may stand between a string and the call that it is given to.
const WRAPPERS: [&str; 4] =
    ["binary_expression", "binary_operator", "concatenated_string", "parenthesized_expression"];

/// Others, such as `" + "`, would hide the quote after them.
static QUOTED_WORD: LazyLock<Regex> = LazyLock::new(|| regex(r#"["']([^\s"'\\+,()<>;=]+)["']"#));

#[derive(Debug, Clone)]
pub struct Literal {
    pub text: String,
    pub line: usize,
    pub purpose: Purpose,
    /// Whether it is under an `#ifdef` that is off on the grader, or may be.
    pub is_off: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// As in `setIO("paint")`.
    ProblemName,
    Written,
    Other,
}

impl Literal {
    /// `None` unless the node is a string that could be a file's name or a part of one.
    pub fn of(node: Node, is_off: bool) -> Option<Self> {
        if !matches!(node.kind(), "string" | "string_literal" | "raw_string_literal") {
            return None;
        }
        let (start, rest) = node.text().split_once(['"', '\''])?;
        let mut text = rest.trim_matches(['"', '\'']);
        if node.kind() == "raw_string_literal" {
            text = text.split_once('(')?.1.rsplit_once(')')?.0;
        }
        let is_code = matches!(node.parent_kind(), "preproc_include" | "expression_statement")
            && !node.ancestors().any(|above| above.kind() == "preproc_arg");
        if is_code || text.is_empty() || text.len() > MAX_LENGTH || text.contains('\n') {
            return None;
        }
        let purpose = purpose(node)?;
        let text = if start.contains(['r', 'R']) { text.to_owned() } else { text.replace(r"\\", r"\") };
        Some(Self { text: text.trim_start_matches("./").to_owned(), line: node.line(), purpose, is_off })
    }

    /// For a line in a language that has no grammar here.
    pub fn quoted_words(code: &str, line: usize) -> Vec<Self> {
        let purpose = if code.contains("create(") { Purpose::Written } else { Purpose::Other };
        let words = QUOTED_WORD.captures_iter(code).map(|found| found[1].trim_start_matches("./").to_owned());
        words.map(|text| Self { text, line, purpose, is_off: false }).collect()
    }
}

/// `None` for a string that is only printed.
fn purpose(string: Node) -> Option<Purpose> {
    let Some(arguments) = arguments_around(string) else { return Some(Purpose::Other) };
    let name = callee(arguments);
    if PRINTERS.contains(&name) {
        return None;
    }
    if HELPERS.contains(&&*name.to_lowercase()) && string.index == arguments.items().next()?.index {
        return Some(Purpose::ProblemName);
    }
    let is_mode = |argument: Node| {
        let mode = argument.child("value").unwrap_or(argument).text();
        mode.len() <= 5 && mode.strip_prefix(['"', '\'']).is_some_and(|mode| mode.starts_with(['w', 'a']))
    };
    // The outer call is for `new PrintWriter(new File("paint.in"))`.
    let outer = arguments.parent().and_then(arguments_around).map_or("", callee);
    let is_writer = WRITERS.iter().any(|writer| name.ends_with(writer) || outer.ends_with(writer));
    let is_written = is_writer || (name.ends_with("open") && arguments.items().nth(1).is_some_and(is_mode));
    Some(if is_written { Purpose::Written } else { Purpose::Other })
}

fn arguments_around(value: Node) -> Option<Node> {
    let outer = value.ancestors().find(|above| !WRAPPERS.contains(&above.kind()))?;
    if matches!(outer.kind(), "argument_list" | "initializer_list") { Some(outer) } else { None }
}

/// The function or the type that the arguments are given to, without `std::` or the like.
fn callee(arguments: Node<'_>) -> &str {
    let Some(mut call) = arguments.parent() else { return "" };
    if call.kind() == "init_declarator" {
        call = call.parent().unwrap_or(call);
    }
    // These come first among its children, so a long list of declarations is not walked.
    let named = call.children().take(4).find(|child| matches!(child.role(), "function" | "name" | "type"));
    named.and_then(|named| named.text().rsplit(['.', ':']).next()).unwrap_or_default()
}
