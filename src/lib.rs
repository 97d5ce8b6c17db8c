mod compare;
mod diff;
mod problems;
mod scan;
mod text;
mod verdict;
