//! The histogram of queries per case, as bars. No bar straddles the limit.

use crate::engine::Queries;

const MAX_BARS: u32 = 40;

pub struct Bar {
    pub from: u32,
    pub to: u32,
    pub cases: u64,
    pub is_over: bool,
    /// Its height beside the tallest bar, rounded up so that one case still shows.
    pub percent: u64,
}

pub fn bars(&Queries { ref histogram, limit, .. }: &Queries) -> Vec<Bar> {
    let Some(&worst) = histogram.keys().last() else { return Vec::new() };
    let top = worst.max(limit.min(MAX_BARS));
    let mut bars = Vec::new();
    let mut from = 1;
    while from <= top {
        let is_over = from > limit;
        let to =
            (from + top.div_ceil(MAX_BARS) - 1).min(if is_over { top } else { top.min(limit) });
        let cases = histogram.range(from..=to).map(|(_, cases)| cases).sum();
        bars.push(Bar { from, to, cases, is_over, percent: 0 });
        from = to + 1;
    }
    let tallest = bars.iter().map(|bar| bar.cases).max().unwrap_or(1);
    bars.iter_mut().for_each(|bar| bar.percent = (100 * bar.cases).div_ceil(tallest));
    bars
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_is_counted_once_on_its_own_side_of_the_limit() {
        let histogram = (1..=360).map(|theories| (theories, 1)).collect();
        let bars = bars(&Queries { noun: "theory", worst: 360, limit: 20, histogram });
        let cases = |is_over| {
            bars.iter().filter(|bar| bar.is_over == is_over).map(|bar| bar.cases).sum::<u64>()
        };
        assert_eq!((cases(false), cases(true), bars.len()), (20, 340, 41));
    }
}
