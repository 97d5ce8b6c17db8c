//! Which problem a handed-in source is for.

use std::cmp::Reverse;
use std::path::Path;

use super::problems::GradedProblem;
use crate::compile::Hints;
use crate::discover::{Contest, strip_copy_number};
use crate::problems::canonical;
use crate::select::Evidence;
use crate::text::show;

/// The index of the problem, or why there is none. `path` is within the submitter's own folder.
pub fn problem_of(path: &Path, text: &str, problems: &[GradedProblem]) -> Result<usize, String> {
    if problems.len() == 1 {
        return Ok(0);
    }
    let contest = Contest::of(path);
    let (header, inputs) = (Hints::header(text), Hints::inputs_read(text));
    let mut ranked: Vec<((Evidence, Reverse<usize>), usize)> = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let name = &problem.name.text;
        let is_rivalled = problems.iter().filter(|other| other.name.text == *name).count() > 1;
        if is_rivalled && contest.rules_out(&problem.contest, name) {
            continue;
        }
        let Some(evidence) = evidence(path, header.as_deref(), &inputs, name) else { continue };
        // Of `milk` and `milkorder`, the longer name is the one in `milkorder2.cpp`.
        let length = if evidence == Evidence::InsideStem { name.len() } else { words(name).len() };
        ranked.push(((evidence, Reverse(length)), index));
    }
    let Some(&(best, index)) = ranked.iter().min() else {
        return Err("nothing in its name or its code says which problem it is for".to_owned());
    };
    ranked.retain(|&(rank, _)| rank == best);
    if ranked.len() == 1 {
        return Ok(index);
    }
    let titles: Vec<String> = ranked.iter().map(|&(_, index)| show(&problems[index].title)).collect();
    Err(format!("it could be for {}", titles.join(" or ")))
}

fn evidence(path: &Path, header: Option<&str>, inputs: &[String], name: &str) -> Option<Evidence> {
    let stem = path.file_stem()?.to_string_lossy();
    let is_name = |other: &str| canonical(other) == canonical(name);
    let mut folders = path.parent()?.iter().map(|folder| folder.to_string_lossy());
    Some(if is_name(strip_copy_number(&stem)) {
        Evidence::Stem
    } else if header.is_some_and(is_name) {
        Evidence::Header
    } else if find_words(&stem, name).is_some() {
        Evidence::WordInStem
    } else if inputs.iter().any(|input| is_name(input)) {
        Evidence::ReadsInput
    } else if folders.any(|folder| find_words(&folder, name).is_some()) {
        Evidence::Folder
    } else if name.len() >= 4
        && !name.ends_with(|digit: char| digit.is_ascii_digit())
        && words(&stem).concat().contains(&words(name).concat())
    {
        Evidence::InsideStem
    } else {
        return None;
    })
}

fn words(text: &str) -> Vec<String> {
    word_ranges(text).into_iter().map(|range| text[range].to_lowercase()).collect()
}

/// `AnaPaint_v2` has the words `Ana`, `Paint`, `v` and `2`.
fn word_ranges(text: &str) -> Vec<std::ops::Range<usize>> {
    let is_separator = |letter: char| letter.is_whitespace() || letter.is_ascii_punctuation();
    let mut ranges: Vec<std::ops::Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, letter) in text.char_indices() {
        let starts_word = is_separator(previous)
            || previous.is_ascii_digit() != letter.is_ascii_digit()
            || (previous.is_lowercase() && letter.is_uppercase());
        match ranges.last_mut() {
            _ if is_separator(letter) => {}
            Some(last) if !starts_word => last.end = at + letter.len_utf8(),
            _ => ranges.push(at..at + letter.len_utf8()),
        }
        previous = letter;
    }
    ranges
}

/// Where whole words of `text` spell `name`, however either is spaced.
pub fn find_words(text: &str, name: &str) -> Option<std::ops::Range<usize>> {
    let (ranges, wanted) = (word_ranges(text), words(name).concat());
    for first in (0..ranges.len()).rev() {
        let mut spelt = String::new();
        for last in &ranges[first..] {
            spelt += &text[last.clone()].to_lowercase();
            if spelt == wanted {
                return Some(ranges[first].start..last.end);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::find_words;

    #[test]
    fn a_name_is_found_only_as_whole_words() {
        for (text, name, found) in [
            ("Paint_final2", "paint", Some("Paint")),
            ("ZoëPaint2", "paint", Some("Paint")),
            ("ana-CowArt", "cow_art", Some("CowArt")),
            ("ana cow art", "cowart", Some("cow art")),
            ("bo_prob10", "prob1", None),
            ("painter", "paint", None),
        ] {
            assert_eq!(find_words(text, name).map(|range| &text[range]), found, "{text}");
        }
    }
}
