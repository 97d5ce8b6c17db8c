//! The rule for `X.out`, and the only code that writes beside users' data.

mod accept;
mod answer;
mod atomic;
mod journal;
mod new_cases;
mod note;
mod output_dir;
mod protected;
mod report_file;
mod resolver;

pub use self::accept::Candidate;
pub use self::answer::FoundAnswer;
pub use self::new_cases::{NewCase, SeriesWriter};
pub use self::output_dir::Writer;
pub use self::protected::{ProtectedPaths, resolvers};
pub use self::report_file::ReportFile;
pub use self::resolver::{Output, OutputResolver, Policy};
