//! The ways to build one source. All but the first are for `debug`.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Profile {
    /// As on the grader.
    #[default]
    Release,
    /// The same, with `LOCAL` defined, for a run by hand.
    Local,
    /// The same, but only for the compiler's warnings.
    Warnings,
    /// With the sanitizers, and all the checks of the standard library.
    Checked,
    /// Without those checks of the library that make a binary search or a heap slow.
    CheckedFast,
    /// For a GCC without the sanitizers' libraries: its checks for undefined behaviour call `own-checks.h`.
    OwnHandlers,
    /// For any other such compiler: those checks trap, which tells the line but not the cause.
    Trapping,
    /// With only the checks of the standard library.
    Unsanitized,
    /// For a debugger.
    Step,
    /// A changed copy of the source, as on the grader.
    Trial,
    /// A copy with many edits in it, which has to compile quickly.
    QuickTrial,
}

impl Profile {
    pub fn is_checked(self) -> bool {
        matches!(self, Self::Checked | Self::CheckedFast) || self.has_own_checks()
    }

    pub fn has_own_checks(self) -> bool {
        matches!(self, Self::OwnHandlers | Self::Trapping | Self::Unsanitized)
    }
}

/// Whose compiler a build stands in for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Anywhere,
    /// What USACO's grader takes must compile, and what it does not take may.
    Grader,
    /// Only what the grader takes may compile.
    OnlyGrader,
}
