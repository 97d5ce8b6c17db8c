//! Tests through the real binary, each in a scratch folder of its own.
//! Those that need a shell, links or signals run only on Unix.

mod support;

mod answers;
mod automation;
mod bad_input;
mod catalogue;
#[cfg(unix)]
mod checkers;
mod classes;
mod commands;
#[cfg(unix)]
mod config;
mod contest;
mod daily;
mod data_files;
mod debug;
#[cfg(unix)]
mod evidence;
mod grade;
mod grader;
mod interruptions;
mod languages;
mod layouts;
mod left_out;
#[cfg(target_os = "linux")]
mod like_a_mac;
#[cfg(unix)]
mod limits;
mod logic;
mod losses;
mod matching;
mod other_layouts;
mod outputs;
mod pages;
mod parts;
mod people;
mod points;
mod problems;
mod readme;
#[cfg(unix)]
mod real_data;
mod regrade;
mod report;
mod sandbox;
#[cfg(unix)]
mod saved_forms;
#[cfg(unix)]
mod scratch;
#[cfg(unix)]
mod scripts;
mod several;
mod shrinking;
mod stale_builds;
mod step;
#[cfg(unix)]
mod stress;
mod systems;
mod watch;
mod zips;
