//! The rule for `X.out`, and the only code that writes beside users' data.

mod accept;
mod atomic;
mod guard;
mod new_cases;
mod note;
mod place;
mod report_file;
mod shelf;

pub use self::guard::places;
pub use self::new_cases::{NewCase, write_series};
pub use self::place::{Place, Policy};
pub use self::report_file::ReportFile;
pub use self::shelf::Writer;
