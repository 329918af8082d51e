//! The options that a message may recommend. `cli` spells them, through `Display`.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    AllowRead,
    Budget,
    BuildArg,
    By,
    Checker,
    Column,
    Convention,
    Force,
    Interactor,
    KeepGoing,
    Lang,
    MaxCases,
    NoCount,
    NoPin,
    NoPrefix,
    PassFail,
    Sanitize,
    Style,
    Subtask,
    TestPoints,
    Testlib,
    Tests,
    With,
}
