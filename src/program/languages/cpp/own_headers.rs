//! The headers in `support/`, which cowbatch adds to builds of C and C++.

use std::ffi::OsString;
use std::path::Path;

use crate::program::Profile;
use crate::program::languages::Files;
use crate::program::source::Source;

const LIBCXX_CHECKS: &str = "libcxx-checks.h";
const KEEP_STDERR: &str = "keep-stderr.h";
const OWN_CHECKS: &str = "own-checks.h";
const TRIAL: &str = "trial.h";
pub const FILES: Files = &[
    (OWN_CHECKS, include_str!("../support/own-checks.h")),
    (TRIAL, include_str!("../support/trial.h")),
    (KEEP_STDERR, include_str!("../support/keep-stderr.h")),
    ("bits/stdc++.h", include_str!("../support/stdc++.h")),
    (LIBCXX_CHECKS, include_str!("../support/libcxx-checks.h")),
];

/// The flags that a precompiled header shares with every source. The headers are in `folder`.
pub fn common_flags(folder: &Path, profile: Profile) -> Vec<OsString> {
    // Our `<bits/stdc++.h>` is searched last, so it serves only a compiler that has none.
    let mut flags: Vec<OsString> = vec!["-idirafter".into(), folder.into()];
    if profile.is_checked() {
        flags.extend(include(folder, LIBCXX_CHECKS));
    }
    flags
}

/// All the flags for one source.
pub fn flags(folder: &Path, profile: Profile, source: &Source) -> Vec<OsString> {
    let (mut flags, text) = (common_flags(folder, profile), source.text());
    if profile.is_checked() && may_lose_stderr(&text) {
        flags.extend(include(folder, KEEP_STDERR));
    }
    if profile.has_own_checks() {
        flags.extend(include(folder, OWN_CHECKS));
    }
    if source.is_copy && text.contains("cowbatch_") {
        flags.extend(include(folder, TRIAL));
    }
    flags
}

fn include(folder: &Path, header: &str) -> [OsString; 2] {
    ["-include".into(), folder.join(header).into()]
}

fn may_lose_stderr(source: &str) -> bool {
    ["stderr", "STDERR_FILENO", "close(2)", "dup2"].iter().any(|word| source.contains(word))
}
