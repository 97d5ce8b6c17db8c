//! The reports of `run -`.

use std::io::{self, IsTerminal, Write};

use bstr::ByteSlice;

use super::json::{Json, Record};
use super::{Console, Verbosity, judgement};
use crate::base::printable;
use crate::judging::{Evaluation, Plan};

/// The output alone goes to standard output, so that it can be piped on.
pub fn human(evaluation: &Evaluation, output: &[u8], console: &Console) -> io::Result<()> {
    pass_on(&evaluation.stderr, io::stderr())?;
    pass_on(output, io::stdout())?;
    let Evaluation { judgement, usage, .. } = evaluation;
    if judgement.verdict.is_fine() && console.verbosity != Verbosity::Verbose {
        return Ok(());
    }
    let mut drawn: Vec<u8> = Vec::new();
    judgement::headline(&mut drawn, "on this input", judgement, *usage)?;
    if usage.is_none() {
        judgement::block(&mut drawn, "stderr", judgement.stderr.as_deref())?;
    }
    judgement.hint.iter().try_for_each(|hint| judgement::hint(&mut drawn, hint))?;
    console.say(drawn.trim_ascii_end().to_str_lossy());
    Ok(())
}

/// A pipe gets the very bytes, and a terminal none that could steer it.
fn pass_on(bytes: &[u8], mut out: impl Write + IsTerminal) -> io::Result<()> {
    if out.is_terminal() {
        bytes.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    } else {
        out.write_all(bytes)?;
    }
    out.flush()
}

pub fn json(
    mut json: Json<impl Write>,
    plan: &Plan,
    evaluation: &Evaluation,
    output: &[u8],
) -> io::Result<()> {
    let record = Record::new(&evaluation.judgement, plan.solver_name().solution(), evaluation.usage);
    json.record(&Record { stderr: evaluation.judgement.stderr.as_deref(), ..record })?;
    json.end(&serde_json::json!({ "output_text": output.to_str_lossy() }))
}
