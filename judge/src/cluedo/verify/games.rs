//! Games as Jack's replies. The longest are every order of the refutations that leave one secret.

use cluedo_protocol::Part;

use super::positions;

/// Five murderers, nine locations and five weapons can be ruled out.
pub const REFUTATIONS: usize = 19;

/// Jack's replies before his 0.
pub type Game<const N: usize = REFUTATIONS> = [Part; N];

/// A game of any length.
#[derive(Debug, Clone, Copy)]
pub struct Script {
    parts: Game,
    length: usize,
}

impl Script {
    pub fn new(replies: &[Part]) -> Self {
        let mut parts = [Part::Murderer; REFUTATIONS];
        parts[..replies.len()].copy_from_slice(replies);
        Self { parts, length: replies.len() }
    }

    #[inline]
    pub fn replies(&self) -> &[Part] {
        &self.parts[..self.length]
    }
}

/// How often each part is refuted in a longest game. Games are numbered in lexicographic order,
/// so games that share their first replies are neighbours.
#[derive(Clone, Copy)]
pub struct Board([u64; 3]);

impl Board {
    pub fn of_cluedo() -> Self {
        Self(Part::ALL.map(|part| u64::from(part.count()) - 1))
    }

    pub fn games(self) -> u64 {
        let factorial = |n: u64| (1..=n).product::<u64>();
        factorial(self.0.iter().sum()) / self.0.map(factorial).iter().product::<u64>()
    }

    /// Game `number`, counted from 0.
    pub fn game<const N: usize>(mut self, mut number: u64) -> Game<N> {
        let mut games = self.games();
        std::array::from_fn(|played| {
            for part in Part::ALL {
                let starting_so = games * self.0[part as usize] / (N - played) as u64;
                if number < starting_so {
                    self.0[part as usize] -= 1;
                    games = starting_so;
                    return part;
                }
                number -= starting_so;
            }
            panic!("there is no such game")
        })
    }
}

pub fn total_games() -> u64 {
    Board::of_cluedo().games()
}

/// Turns a game into the next one. The last game stays as it is.
fn advance<const N: usize>(game: &mut Game<N>) {
    let order = |index: usize| game[index] as u8;
    let Some(pivot) = (0..N - 1).rfind(|&index| order(index) < order(index + 1)) else { return };
    let larger = (pivot..N).rfind(|&index| order(index) > order(pivot)).unwrap_or(pivot);
    game.swap(pivot, larger);
    game[pivot + 1..].reverse();
}

/// A set of games, which are numbered from 0 within it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Longest,
    Positions,
}

/// The games that one process plays: `count` of them, `stride` apart.
#[derive(Debug, Clone, Copy)]
pub struct Batch {
    pub family: Family,
    pub first: u64,
    pub stride: u64,
    pub count: u64,
}

impl Batch {
    pub fn all(family: Family) -> Self {
        let count = match family {
            Family::Longest => total_games(),
            Family::Positions => positions::SCRIPTS.len() as u64,
        };
        Self { family, first: 0, stride: 1, count }
    }

    pub fn scripts(self) -> impl Iterator<Item = Script> {
        let mut longest = self.games(Board::of_cluedo());
        (0..self.count).map_while(move |index| match self.family {
            Family::Longest => longest.next().map(|parts| Script { parts, length: REFUTATIONS }),
            Family::Positions => {
                Some(Script::new(&positions::SCRIPTS[self.number(index) as usize]))
            }
        })
    }

    pub fn number(self, index: u64) -> u64 {
        self.first + index * self.stride
    }

    pub fn part(self, indices: std::ops::Range<u64>) -> Self {
        Self { first: self.number(indices.start), count: indices.end - indices.start, ..self }
    }

    fn games<const N: usize>(self, board: Board) -> impl Iterator<Item = Game<N>> {
        let mut game = [Part::Murderer; N];
        (0..self.count).map(move |index| {
            if index > 0 && self.stride == 1 {
                advance(&mut game);
            } else {
                game = board.game(self.number(index));
            }
            game
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_board_agrees_with_brute_force() {
        // Three murderers, four locations and three weapons.
        let board = Board([2, 3, 2]);
        let digit = |code: u32, place: u32| Part::ALL[(code / 3u32.pow(6 - place) % 3) as usize];
        let times = |game: &Game<7>, part| game.iter().filter(|&&each| each == part).count();
        let expected: Vec<Game<7>> = (0..3u32.pow(7))
            .map(|code| std::array::from_fn(|place| digit(code, place as u32)))
            .filter(|game| Part::ALL.map(|part| times(game, part)) == [2, 3, 2])
            .collect();
        assert_eq!((board.games(), expected.len()), (210, 210));
        for first in 0..210 {
            let rest = Batch { family: Family::Longest, first, stride: 1, count: 210 - first };
            assert_eq!(rest.games(board).collect::<Vec<_>>(), expected[first as usize..]);
        }
        let scattered =
            Batch { family: Family::Longest, first: 3, stride: 7, count: 30 }.games(board);
        assert!(scattered.eq(expected.into_iter().skip(3).step_by(7)));
    }

    #[test]
    fn cluedo_has_23_279_256_games() {
        let board = Board::of_cluedo();
        let spell = |game: Game| game.map(|part| (part as u8 + 1).to_string()).concat();
        assert_eq!(board.games(), 23_279_256);
        assert_eq!(spell(board.game(0)), "1111122222222233333");
        assert_eq!(spell(board.game(23_279_255)), "3333322222222211111");
    }
}
