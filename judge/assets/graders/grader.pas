{ Plays the solution in cluedo.pas. Build it with: fpc -O2 grader.pas }
program grader;

uses graderlib, cluedo;

procedure SolveOne;
begin
  Solve;
end;

begin
  graderlib.PlayAllCases(@SolveOne);
end.
