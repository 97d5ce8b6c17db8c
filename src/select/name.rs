//! The one place that decides what a case's problem is called.

use super::Selector;
use crate::compile::Program;
use crate::discover::{Case, Folder, NameSource};
use crate::pipeline::{NameOrigin, ProblemName};
use crate::problems::{self, canonical};

impl Selector {
    /// `--program`, or the first known name in the path, or what a chosen `solution` calls itself.
    /// A name is known if it is built in, configured, the solution's own, or one that `is_source_name`.
    pub fn problem_name(
        &self,
        folder: &Folder,
        case: &Case,
        solution: Option<&Program>,
        is_source_name: impl Fn(&str) -> bool,
    ) -> Option<ProblemName> {
        if let Some(name) = self.flagged_name() {
            return Some(name);
        }
        let own_names: Vec<&str> =
            solution.iter().flat_map(|solution| solution.hints.stated().chain(solution.stem())).collect();
        for (name, source) in folder.names(case) {
            if self.is_declared(name)
                || own_names.iter().any(|own| own.eq_ignore_ascii_case(name))
                || is_source_name(name)
            {
                let origin = match source {
                    NameSource::Input => NameOrigin::Input,
                    NameSource::Folder(folder) => NameOrigin::Folder(folder.to_owned()),
                };
                return Some(ProblemName { text: canonical(name), origin });
            }
        }
        let declared = own_names.into_iter().find(|name| self.is_declared(name));
        let name = declared.or(solution?.hints.stated().next())?;
        Some(ProblemName { text: canonical(name), origin: NameOrigin::Solution })
    }

    fn flagged_name(&self) -> Option<ProblemName> {
        self.options.problem.as_deref().map(ProblemName::given)
    }
}

impl ProblemName {
    /// A name that the user typed. It keeps its letter case, unless it is a built-in one.
    pub fn given(name: &str) -> Self {
        let text = problems::find(name).map_or(name, |problem| problem.name());
        Self { text: text.to_owned(), origin: NameOrigin::Flag }
    }
}
