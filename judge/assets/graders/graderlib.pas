{ Turns Theory into the wire protocol. }
unit graderlib;

interface

{ Returns 0 if all is correct, or 1, 2 or 3 for a wrong murderer, location or weapon. }
function Theory(M, L, W: longint): longint;

type TSolve = procedure;

{ For the grader's main program. }
procedure PlayAllCases(Solve: TSolve);

implementation

uses BaseUnix;

var
  WireIn, WireOut: cint;
  Incoming, Outgoing: array[0..65535] of char;
  IncomingAt, IncomingEnd, OutgoingEnd: longint;
  Solved: boolean;
  SecretM, SecretL, SecretW: longint;

procedure FlushWire;
var Sent, N: longint;
begin
  Sent := 0;
  while Sent < OutgoingEnd do begin
    N := FpWrite(WireOut, PChar(@Outgoing[Sent]), OutgoingEnd - Sent);
    if (N < 0) and (FpGetErrno <> ESysEINTR) then FpExit(0);
    if N > 0 then Inc(Sent, N);
  end;
  OutgoingEnd := 0;
end;

{ Flushes only when about to wait, so replies that were sent ahead cost no system call. }
function NextByte: char;
var N: longint;
begin
  while IncomingAt = IncomingEnd do begin
    FlushWire;
    N := FpRead(WireIn, PChar(@Incoming[0]), SizeOf(Incoming));
    if (N = 0) or ((N < 0) and (FpGetErrno <> ESysEINTR)) then Halt(0);
    IncomingAt := 0;
    if N < 0 then IncomingEnd := 0 else IncomingEnd := N;
  end;
  NextByte := Incoming[IncomingAt];
  Inc(IncomingAt);
end;

function NextNumber: longint;
var C: char; Number: longint;
begin
  Number := 0;
  repeat
    C := NextByte;
    if C = '-' then Halt(0); { The judge has ended the test. }
    if C in ['0'..'9'] then Number := Number * 10 + Ord(C) - Ord('0');
  until C = #10;
  NextNumber := Number;
end;

procedure Put(C: char); inline;
begin
  Outgoing[OutgoingEnd] := C;
  Inc(OutgoingEnd);
end;

procedure PutNumber(Number: longint);
var Digits: string[11]; I: longint;
begin
  Put(' ');
  if (Number >= 0) and (Number <= 9) then Put(Chr(Ord('0') + Number))
  else begin
    Str(Number, Digits);
    for I := 1 to Length(Digits) do Put(Digits[I]);
  end;
end;

function Theory(M, L, W: longint): longint;
var Reply: longint;
begin
  if OutgoingEnd > SizeOf(Outgoing) - 80 then FlushWire;
  if Solved then Put('+') else Put('?');
  PutNumber(M); PutNumber(L); PutNumber(W);
  Put(#10);
  { The contest's grader answered and counted calls after the 0, and solutions rely on it. }
  if not Solved then Reply := NextNumber
  else if M <> SecretM then Reply := 1
  else if L <> SecretL then Reply := 2
  else if W <> SecretW then Reply := 3
  else Reply := 0;
  if Reply = 0 then begin
    Solved := true;
    SecretM := M; SecretL := L; SecretW := W;
  end;
  Theory := Reply;
end;

procedure PlayAllCases(Solve: TSolve);
var I: longint;
begin
  for I := 1 to NextNumber do begin
    Solved := false;
    Solve();
    if not Solved then Break;
  end;
end;

initialization
  { From here on, what the solution prints goes to stderr, and it has nothing to read. }
  WireIn := FpDup(0);
  WireOut := FpDup(1);
  FpDup2(FpOpen(PChar('/dev/null'), O_RDONLY, 0), 0);
  FpDup2(2, 1);
finalization
  FlushWire;
end.
