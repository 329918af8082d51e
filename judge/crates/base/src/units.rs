//! Times, sizes and points, as people type and read them.
//!
//! Options, packages and reports all parse and print them here, so a value is spelled in the same way
//! everywhere. Parsing also refuses a value that no contest would use, which is likely a wrong unit.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub fn as_mib(self) -> f64 {
        self.0 as f64 / f64::from(1 << 20)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MiB", (self.as_mib() * 100.0).round() / 100.0)
    }
}

/// Every unit is binary, because whoever writes `256MB` for a contest means MiB.
impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected a size from 1MiB to 1024GiB, such as 256MiB; a bare number means MiB";
        let units = parse_size::Config::new()
            .with_binary()
            .with_default_factor(Self::mib(1).0);
        let size = Self(units.parse_size(text.trim()).map_err(|_| EXPECTED)?);

        if size < Self::mib(1) || size > Self::mib(1 << 20) {
            return Err(EXPECTED);
        }
        Ok(size)
    }
}

/// Scores that differ by less are equal. Interactors print about six decimals.
pub const TOLERANCE: f64 = 1e-6;

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Points(pub f64);

impl Points {
    /// For people: such as `73.33/100`, or `50` if there is no maximum. Rounding never makes full marks.
    pub fn of(self, most: Option<Self>, decimals: usize) -> String {
        let scale = 10_f64.powi(decimals.min(6) as i32);
        let mut steps = (self.0 * scale).round();
        let Some(most) = most else {
            // Without a maximum, a small score may be a good one.
            let shown = if steps == 0.0 {
                self
            } else {
                Self(steps / scale)
            };
            return shown.to_string();
        };

        let most_steps = (most.0 * scale).round();
        if self.0 < most.0 - TOLERANCE && steps == most_steps && steps > 0.0 {
            steps -= 1.0;
        }
        format!("{}/{}", Self(steps / scale), Self(most_steps / scale))
    }

    /// To six decimals, which hides the error of adding fractions up.
    pub fn rounded(self) -> f64 {
        // Adding zero turns -0 into 0.
        (self.0 * 1e6).round() / 1e6 + 0.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.rounded().to_string())
    }
}

/// Parses a finite number. Rust alone would also take `inf` and `nan`.
pub fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    const ALLOWED: RangeInclusive<Duration> =
        Duration::from_millis(1)..=Duration::from_secs(86_400);

    let duration = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // Lower case, or `2M` would be two months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    match duration {
        Some(duration) if ALLOWED.contains(&duration) => Ok(duration),
        _ => Err(
            "expected a time from 1ms to 24h, such as 10s or 500ms; a bare number means seconds",
        ),
    }
}

/// Such as `1.5 s`.
pub fn seconds(duration: Duration) -> String {
    format!("{} s", duration.as_millis() as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary() {
        for text in ["256", "256M", "256mb", "256 MiB", "0.25GiB", "262144k"] {
            assert_eq!(text.parse(), Ok(Bytes::mib(256)), "{text}");
        }
        for text in ["", "0", "-1", "lots", "1e30", "5 parsecs"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    #[test]
    fn points_are_rounded_but_never_up_to_full_marks() {
        for (points, most, decimals, shown) in [
            (220.0 / 3.0, Some(100.0), 2, "73.33/100"),
            (200.0 / 3.0, Some(100.0), 2, "66.67/100"),
            (99.999, Some(100.0), 2, "99.99/100"),
            (99.999_999_9, Some(100.0), 2, "100/100"),
            (33.331, Some(100.0 / 3.0), 2, "33.32/33.33"),
            (73.3333, Some(100.0), 4, "73.3333/100"),
            (0.0, Some(0.001), 2, "0/0"),
            (-1.256, None, 2, "-1.26"),
        ] {
            assert_eq!(Points(points).of(most.map(Points), decimals), shown);
        }
    }

    #[test]
    fn times_default_to_seconds() {
        for text in ["120", "120.0", "120s", "2m", "2M", "120000ms"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(120)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e30", "soon"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
