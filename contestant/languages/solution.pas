{ Holds a candidate for each part, and replaces the one that Jack names. }
program solution;

var
  cases, i, reply: longint;
  theory: array[1..3] of longint;

begin
  readln(cases);
  for i := 1 to cases do
  begin
    theory[1] := 1;
    theory[2] := 1;
    theory[3] := 1;
    repeat
      writeln('? ', theory[1], ' ', theory[2], ' ', theory[3]);
      flush(output);
      readln(reply);
      if reply < 0 then halt;
      if reply > 0 then inc(theory[reply]);
    until reply = 0;
  end;
end.
