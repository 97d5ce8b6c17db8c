//! Tests through the real binary, each in a scratch folder of its own.
#![cfg(unix)]

mod support;

mod answers;
mod automation;
mod bad_input;
mod checkers;
mod commands;
mod config;
mod languages;
mod layouts;
mod limits;
mod matching;
mod real_data;
mod report;
mod saved_forms;
mod scratch;
mod scripts;
mod stress;
mod zips;
