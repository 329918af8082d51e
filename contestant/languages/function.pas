{ The contest's interface: the judge supplies the program and graderlib. }
unit cluedo;

interface

procedure Solve;

implementation

uses graderlib;

procedure Solve;
var
  murderer, location, weapon: longint;
begin
  murderer := 1;
  location := 1;
  weapon := 1;
  while true do
    case Theory(murderer, location, weapon) of
      1: inc(murderer);
      2: inc(location);
      3: inc(weapon);
    else
      exit;
    end;
end;

end.
