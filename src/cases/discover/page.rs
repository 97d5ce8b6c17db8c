//! What a problem's page says of it. `add` keeps that beside the source, as `paint.problem.toml`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::contest::UsacoDownload;
use super::editors::cph_problem;
use super::scoring::Subtask;
use crate::base::{accesses, decode_lossy, disk, line_at, printable, regex, show};
use crate::problems::catalogue::{self, ListedProblem};

const VERSION: u32 = 1;
const MAX_BOUNDS: usize = 200;
const STANDARD_IO: &str = "standard";
const HEADING: &str = "# What the problem's page says. If cowbatch misread it, correct it here.\n";

/// The start of a round's name on the page, and the round in the catalogue and in a download's name.
const ROUNDS: [(&str, &str, &str); 11] = [
    ("nov", "11", "nov"),
    ("dec", "12", "dec"),
    ("jan", "01", "jan"),
    ("feb", "02", "feb"),
    ("mar", "03", "mar"),
    ("us open", "open", "open"),
    ("open", "open", "open"),
    ("first", "contest1", "contest1"),
    ("second", "contest2", "contest2"),
    ("third", "contest3", "contest3"),
    ("fourth", "contest4", "contest4"),
];

static CONTEST: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)USACO (20\d\d [a-z ]+?)(?: Contest)?(?:, *(bronze|silver|gold|platinum)|[*\s]*$)")
});
static TITLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[#*\s]*Problem (\d)[.:] +(.+?)(?: \[.*\])?[*\s]*$"));
static FILE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)(?:INPUT(?: FORMAT)?\W*\(file |输入格式[\s*]*[(（]文件名?[:： ]*)([\w-]+\.in)[)）]")
});
static STANDARD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)INPUT FORMAT\W*\([^)]*\b(?:stdin|terminal)\b|输入格式[^)）]*标准输入"));

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Page {
    version: u32,
    /// Such as `2022 December`.
    pub contest: Option<String>,
    pub division: Option<String>,
    pub number: Option<u8>,
    pub title: Option<String>,
    /// `NAME.in`, or `standard`.
    pub io: Option<String>,
    /// The lines of an input, with a name for each value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    input: Vec<Spanned<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    bounds: Vec<Spanned<String>>,
    /// Further bounds, which the samples keep and the page does not state as a formula.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<Spanned<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scoring: Vec<Subtask>,
}

/// The problem that a source is for, as a file beside it states.
#[derive(Clone)]
pub struct StatedProblem {
    pub file: PathBuf,
    pub listed: Option<ListedProblem>,
    /// What its download is called, or will be once the contest is over.
    pub download_name: Option<String>,
    pub io: Option<UsacoDownload>,
    pub subtasks: Vec<Subtask>,
}

/// What a problem's file says of the input. Each entry comes with the number of its line.
pub struct StatedInput {
    pub file: PathBuf,
    pub input: Vec<(usize, String)>,
    pub bounds: Vec<(usize, String)>,
    pub assumed: Vec<(usize, String)>,
}

impl Page {
    /// Those of `input`, `bounds` and `assumed`.
    pub fn with_entries(self, entries: [&[String]; 3]) -> Self {
        let [input, bounds, assumed] =
            entries.map(|entries| entries.iter().map(|entry| Spanned::new(0..0, entry.clone())).collect());
        Self { input, bounds, assumed, ..self }
    }

    /// Whether the text had nothing but samples.
    pub fn is_empty(&self) -> bool {
        *self == Self { version: VERSION, ..Self::default() }
    }

    pub fn pasted(text: &str) -> Self {
        let text = text.replace('\u{a0}', " ");
        let first = |pattern: &Regex| text.lines().find_map(|line| pattern.captures(line));
        let (contest, title) = (first(&CONTEST), first(&TITLE));
        let standard = first(&STANDARD).map(|_| STANDARD_IO.to_owned());
        Self {
            version: VERSION,
            contest: contest.as_ref().map(|found| found[1].to_owned()),
            division: contest.and_then(|found| Some(found.get(2)?.as_str().to_lowercase())),
            number: title.as_ref().and_then(|found| found[1].parse().ok()),
            title: title.map(|found| found[2].to_owned()),
            io: first(&FILE).map(|found| found[1].to_owned()).or(standard),
            scoring: Subtask::all_in(&text),
            ..Self::default()
        }
    }

    pub fn path_for(source: &Path) -> PathBuf {
        source.with_extension("problem.toml")
    }

    pub fn to_toml(&self) -> Result<String> {
        Ok(format!("{HEADING}{}", toml::to_string_pretty(self)?))
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        Ok(Self::read_with_text(path)?.map(|(page, _)| page))
    }

    fn read_with_text(path: &Path) -> Result<Option<(Self, String)>> {
        accesses::will_read(path);
        if !path.exists() {
            return Ok(None);
        }
        let text = decode_lossy(&disk::read(path).with_context(|| format!("cannot read {}", show(path)))?);
        let fault =
            |offset: usize, cause: &str| anyhow!("{}: line {}: {cause}", show(path), line_at(&text, offset));
        let stated =
            toml::from_str::<toml::Table>(&text).ok().and_then(|table| table.get("version")?.as_integer());
        ensure!(stated <= Some(VERSION.into()), "{} is from a newer cowbatch", show(path));
        let page: Self = toml::from_str(&text).map_err(|error| {
            fault(error.span().map_or(0, |span| span.start), &printable(error.message().trim().as_bytes()))
        })?;
        if page.io.as_ref().is_some_and(|io| io != STANDARD_IO && !io.ends_with(".in")) {
            let at = text.find("\nio").map_or(0, |end| end + 1);
            return Err(fault(at, r#"`io` must be "standard", or the input's name, such as "paint.in""#));
        }
        Ok(Some((page, text)))
    }

    /// The year, and the row of `ROUNDS`.
    fn round(&self) -> Option<(&str, &'static str, &'static str)> {
        let (year, name) = self.contest.as_ref()?.split_once(' ')?;
        let &(_, listed, in_download) =
            ROUNDS.iter().find(|(start, ..)| name.to_lowercase().starts_with(start))?;
        Some((year, listed, in_download))
    }

    pub fn listed(&self) -> Option<ListedProblem> {
        let contest = self.round().map(|(year, round, _)| format!("{year}-{round}"));
        let division = self.division.as_ref().map(|division| division.to_lowercase());
        let by_number = || catalogue::by_number(contest.as_ref()?, division.as_ref()?, self.number?);
        by_number()
            .or_else(|| catalogue::by_title(self.title.as_ref()?, contest.as_deref(), division.as_deref()))
    }

    /// As USACO has named its downloads since December 2020.
    fn download_name(&self) -> Option<String> {
        let (year, _, round) = self.round()?;
        let (start, year) = (format!("prob{}_{}", self.number?, self.division.as_ref()?), year.get(2..)?);
        Some(if round.starts_with("contest") {
            format!("{start}_season{year}{round}")
        } else {
            format!("{start}_{round}{year}")
        })
    }
}

impl StatedInput {
    /// By the file that `add` kept beside the sample `paint.1.in`. `None` if that has no bounds.
    pub fn beside(sample: &Path) -> Result<Option<Self>> {
        let file = Page::path_for(&sample.with_extension(""));
        let Some((page, text)) = Page::read_with_text(&file)? else { return Ok(None) };
        ensure!(
            page.bounds.len() + page.assumed.len() <= MAX_BOUNDS,
            "{} has more than {MAX_BOUNDS} bounds",
            show(&file)
        );
        let [input, bounds, assumed]: [Vec<(usize, String)>; 3] = [page.input, page.bounds, page.assumed]
            .map(|entries| {
                entries
                    .into_iter()
                    .map(|entry| (line_at(&text, entry.span().start), entry.into_inner()))
                    .collect()
            });
        Ok(if bounds.is_empty() { None } else { Some(Self { file, input, bounds, assumed }) })
    }
}

impl StatedProblem {
    /// By the page that `add` kept for the source, or else by the address that CPH has for it.
    pub fn of(source: &Path) -> Result<Option<Self>> {
        let file = Page::path_for(source);
        let by_cph = || {
            let (file, listed) = cph_problem(source)?;
            Some(Self { file, listed: Some(listed), download_name: None, io: None, subtasks: Vec::new() })
        };
        let Some(page) = Page::read(&file)? else { return Ok(by_cph()) };
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let io = page.io.as_ref().map(|io| match io.strip_suffix(".in") {
            Some(name) => UsacoDownload { problem: name.to_owned(), uses_files: true, is_listed: true },
            None => UsacoDownload { problem: stem.into_owned(), uses_files: false, is_listed: false },
        });
        let listed = page.listed().or_else(|| by_cph()?.listed);
        Ok(Some(Self { file, listed, download_name: page.download_name(), io, subtasks: page.scoring }))
    }

    /// Whether a download is this problem's. `None` if the file does not say which that is.
    pub fn has_download(&self, listed: Option<ListedProblem>, name: &str) -> Option<bool> {
        if self.listed.is_some() {
            return Some(self.listed == listed);
        }
        Some(self.download_name.as_ref()?.eq_ignore_ascii_case(name))
    }

    /// The NAME of `NAME.in`, if the grader uses files.
    pub fn file_name(&self) -> Option<&str> {
        let of_page = self.io.as_ref().filter(|io| io.uses_files).map(|io| io.problem.as_str());
        of_page.or(self.listed.and_then(ListedProblem::file_name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heading_of_any_season_leads_to_its_download() {
        for (text, download) in [
            ("USACO 2022 December Contest, Bronze\r\nProblem 2. Feeding the Cows\r\n", "prob2_bronze_dec22"),
            ("USACO\u{a0}2016 US Open Contest, Silver\nProblem 3. Closing the Farm", "closing_silver_open16"),
            (
                "USACO 2012 March Contest, Gold Division\nProblem 3: Cows in a Skyscraper [Mark Gordon]",
                "skyscraper",
            ),
            (
                "## USACO 2026 First Contest, Bronze\n## Problem 2. COW Splits",
                "prob2_bronze_season26contest1",
            ),
            ("USACO 2026 US Open\nProblem 3. Perfect Binary Trees", "prob3_platinum_season26open"),
            ("Problem 1. Searching for Soulmates", "prob1_silver_jan22"),
        ] {
            assert_eq!(Page::pasted(text).listed().map(ListedProblem::download), Some(download));
        }
        assert_eq!(Page::pasted("Problem 1. Milk Pails").listed(), None);
        let future = Page::pasted("USACO 2031 Second Contest, Gold\nProblem 1. Cow Camp");
        assert_eq!(
            (future.listed(), future.download_name().unwrap()),
            (None, "prob1_gold_season31contest2".into())
        );
        assert!(Page::pasted("SAMPLE INPUT:\n1\n").is_empty());
    }
}
