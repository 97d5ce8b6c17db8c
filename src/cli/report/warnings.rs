//! The words for hints and warnings.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use crate::base::{Hint, count, printable, show};
use crate::cases::discover::{CaseAnswer, NotAnswer};
use crate::cases::store::StoreWarning;
use crate::judging::{CaseResult, CaseWarning, SetupWarning};
use crate::program::how_to_get_gcc;

impl Display for Hint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::OnlySpacingDiffers => "`--compare tokens` ignores whitespace, though the USACO grader does not",
            Self::MayNeedTolerance => "the numbers differ only in late digits; if the statement allows an error, give it, as in `--tolerance 1e-6`",
            Self::MayNeedChecker => "the output has the answer's words in another order; if the statement allows many answers, judge with `--checker FILE`",
            Self::CheckerHadNoAnswer => "the case has no answer file, so the checker was given an empty one",
            Self::MayNeedFileName => "if the solution opens NAME.in, give its NAME with `--program`",
            Self::PrintedInsteadOfFile => "the solution printed to standard output, but its NAME.out is what counts; see `--io`",
            Self::UnlistedFile(path) => return write!(out, "the source names {path}, but a case's folder holds only the case; if that is data which the program needs, put files = ['{path}'] in cowbatch.toml"),
            Self::AbsolutePath(path) => return write!(out, "the source opens {path}, which is not the case's file and is not on the grader; give only the file's name"),
            Self::Confined(line) => return write!(out, "a hand-in may use only its own files and its case's folder, and this one was refused something: {line}"),
            Self::SlowCin => return write!(out, "this was built with clang's libc++, whose cin is many times slower than the grader's; {}", how_to_get_gcc()),
            Self::AnswerMayBeOldOutput => "this .out was taken as the answer; if it is only an old output, `--overwrite` replaces it and keeps a backup",
        })
    }
}

impl Display for StoreWarning {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Moved { path, backup, was_answer } => {
                let why = if *was_answer { "it was the answer" } else { "cowbatch did not write it" };
                format!("moved {} to {}, since {why}", show(path), show(backup))
            }
            Self::SavedAgain { path, backup } => {
                let (answer, path, backup) = (show(path.with_extension("ans")), show(path), show(backup));
                format!("{path} was saved again after cowbatch wrote it, so it is kept as {backup}; if that is the answer, rename it {answer}")
            }
            Self::EarlierScores(backup) => format!("the scores of an earlier run are kept as {}", show(backup)),
            Self::EarlierReports { count: reports, folder } => format!("moved {} to {}", count(*reports, "outdated report"), show(folder)),
            Self::ReadOnlyFolder(cause) => format!("{cause:#}; outputs were not kept in read-only folders, and --out-dir can take them"),
            Self::FileIsOpen(cause) => format!("{cause:#}; if another program has it open, close it and run again"),
            Self::Failed(cause) => format!("{cause:#}"),
        })
    }
}

impl Display for SetupWarning {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::HugeTolerance(error) => {
                let meant = if *error >= 10.0 && error.log10().fract() == 0.0 { 1.0 / error } else { 1e-6 };
                format!("a tolerance of {error} accepts almost any number; did you mean {meant:e}?")
            }
            Self::MisspeltSection { section, meant } => {
                let (section, meant) = (printable(section.as_bytes()), printable(meant.as_bytes()));
                format!("[programs.{section}] in the configuration fits no case; did you mean [programs.{meant}]?")
            }
            Self::NoSourceForBuiltIn { sources, problem, cases } => {
                let (top, cases) = (show(sources), count(*cases, "case"));
                format!("no source under {top} is for {problem}, so the built-in solver stands in for {cases}")
            }
            Self::NotNamedForBuiltIn(source) => format!("{} is not named for the built-in problem, so the built-in solver ran; to run it as a solution, put -s before it", show(source)),
            Self::AmbiguousChecker(label) => format!("the checker {label} prints a score, and works with the output and the answer in either order; so it must accept an output in both"),
        })
    }
}

pub fn of_case(result: &CaseResult) -> Vec<String> {
    let words = |warning: &CaseWarning| {
        let solution = result.solver().solution().unwrap_or_default();
        let what = match warning {
            CaseWarning::Input(error) => error.to_string(),
            CaseWarning::UnfitChecker(what) => format!(
                "the built-in checker rejects {what}, so the output was only compared with the answer"
            ),
            CaseWarning::GraderMayFail(rule) => {
                return format!("USACO's grader would fail {solution}, as it runs here: {rule}");
            }
            CaseWarning::LocalFile(file) => {
                return format!(
                    "USACO's grader would fail {solution}: it uses {file}, which the grader does not know"
                );
            }
            CaseWarning::DisagreesWith(_) | CaseWarning::NotAccepted => {
                result.judgement.message.clone().unwrap_or_default()
            }
        };
        format!("{}: {what}", show(result.input()))
    };
    let mut warnings: Vec<String> = result.warnings.iter().map(words).collect();
    if let CaseAnswer::Refused(file, why) = &result.answer {
        warnings.push(not_answer(
            &file.path,
            *why,
            &result.job.folder.path.join(result.job.case.sibling(".ans")),
        ));
    }
    warnings.extend(result.output.warnings.iter().map(ToString::to_string));
    warnings
}

fn not_answer(file: &Path, why: NotAnswer, better_name: &Path) -> String {
    let reason = match why {
        NotAnswer::CompiledProgram => {
            return format!("{} is a compiled program, so it is no answer", show(file));
        }
        NotAnswer::WrittenBySolution => "the solution itself writes a file of that name",
        NotAnswer::SampleHasSameInput => "a sample with the same input has its own",
    };
    format!(
        "{} was not taken as the answer, since {reason}; if it is the answer, call it {}",
        show(file),
        show(better_name)
    )
}
