//! `interactor`: be Jack for an online judge, which runs the contestant itself.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::Status;
use crate::cluedo::interactor::Convention;

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
    host: Convention,
    /// What the host passes
    // Checked later: clap would exit with 2, which testlib reads as the contestant's fault.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

pub fn main(Arguments { host, args }: Arguments) -> Status {
    Status::Host(host.interact(&args.into_iter().map(PathBuf::from).collect::<Vec<_>>()))
}
