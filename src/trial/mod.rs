//! The one pipeline behind `run`, `check` and `stress`: parse, solve and judge an input in memory.

mod entrant;
mod judge;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use self::entrant::Entrant;
pub use self::judge::Judge;
use crate::compare::Comparison;
use crate::problems::{Instance, Problem};
use crate::scan::Flaw;
use crate::solution::{Program, Scratch};
use crate::text::{as_on_grader, decode};
use crate::verdict::{Finding, Usage, Verdict};

/// How the cases of one program are solved and judged.
pub struct Plan {
    pub program: Option<String>,
    /// The built-in problem that reads each input. Always set if it solves or judges.
    pub problem: Option<&'static dyn Problem>,
    pub solver: Solver,
    pub judge: Judge,
    pub strict: bool,
}

pub enum Solver {
    BuiltIn,
    User(Entrant),
    /// The output is there already.
    Given,
    /// Why nothing can be tried.
    Missing(Finding),
}

/// One thread's room for trials.
#[derive(Default)]
pub struct Bench {
    /// The output of the last trial. For [`Solver::Given`], that of the next.
    pub output: Vec<u8>,
    pub scratch: Scratch,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    /// What the case's path suggests that its program is called.
    pub names: &'a [&'a str],
}

pub struct Attempt {
    pub finding: Finding,
    /// Whether the solver ended well, so that its output is worth keeping.
    pub has_output: bool,
    pub usage: Option<Usage>,
    /// Where the input strays from the statement.
    pub strays: Vec<Flaw>,
}

impl From<Finding> for Attempt {
    fn from(finding: Finding) -> Self {
        Self { finding, has_output: false, usage: None, strays: Vec::new() }
    }
}

/// An input, and what a built-in problem made of it.
struct Parsed<'a> {
    bytes: &'a [u8],
    instance: Option<Box<dyn Instance>>,
}

impl Plan {
    pub fn attempt(&self, bench: &mut Bench, trial: Trial) -> Attempt {
        let (instance, strays) = match self.problem.map(|problem| parse(problem, trial.input, self.strict)) {
            Some(Err(flaw)) => return Finding::new(Verdict::InvalidInput, flaw.to_string()).into(),
            Some(Ok((instance, strays))) => (Some(instance), strays),
            None => (None, Vec::new()),
        };
        let input = Parsed { bytes: trial.input, instance };
        let judge = |bench: &mut Bench| self.judge.judge(bench, self, &input, trial.answer);
        let attempt = match &self.solver {
            Solver::Missing(finding) => finding.clone().into(),
            Solver::Given => judge(bench).into(),
            Solver::User(entrant) => entrant.attempt(bench, self, &self.staged(&input), trial.names, judge),
            Solver::BuiltIn => {
                bench.output.clear();
                input.instance.iter().for_each(|instance| instance.solve(&mut bench.output));
                Attempt { has_output: true, ..judge(bench).into() }
            }
        };
        Attempt { strays, ..attempt }
    }

    /// The input as a user's program gets it: as the grader would hold it, however it was saved.
    fn staged<'a>(&self, input: &Parsed<'a>) -> Cow<'a, [u8]> {
        match &input.instance {
            _ if self.is_exact() => Cow::Borrowed(input.bytes),
            Some(instance) => Cow::Owned(instance.to_string().into_bytes()),
            None => as_on_grader(input.bytes),
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.judge, Judge::Compare(Comparison::Exact))
    }

    pub fn solution(&self) -> Option<&Program> {
        if let Solver::User(entrant) = &self.solver { Some(&entrant.program) } else { None }
    }

    /// The users' programs that it runs.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let checker = if let Judge::Checker(checker) = &self.judge { Some(&**checker) } else { None };
        self.solution().into_iter().chain(checker)
    }
}

/// Reads an input file of a built-in problem. With `strict`, straying from the statement is an error.
pub fn parse(
    problem: &'static dyn Problem,
    input: &[u8],
    strict: bool,
) -> Result<(Box<dyn Instance>, Vec<Flaw>), Flaw> {
    let (instance, mut strays) = problem.parse(&decode(input))?;
    if strict && !strays.is_empty() { Err(strays.swap_remove(0)) } else { Ok((instance, strays)) }
}
