//! Times rounds of work.

use std::time::{Duration, Instant};

use crate::{Row, process};

/// The times of one frame or round.
#[derive(Clone, Copy)]
pub struct Sample {
    /// All of it.
    pub whole: Duration,
    /// The part up to the return of the submit.
    pub cpu: Duration,
}

/// Times `round` by the wall clock. It returns the moment at which its work was submitted.
pub fn by_wall_clock<E>(round: impl FnOnce() -> Result<Instant, E>) -> Result<Sample, E> {
    let start = Instant::now();
    let cpu = round()? - start;
    Ok(Sample { whole: start.elapsed(), cpu })
}

/// Warms up for `least` rounds and 0.2 s. Then times ten rounds and 0.4 s, or `least` and a second,
/// but at most 300 rounds.
pub fn rounds<E>(least: usize, mut round: impl FnMut() -> Result<Sample, E>) -> Result<Row, E> {
    let mut phase = |is_enough: &dyn Fn(usize, f64) -> bool| {
        let (start, mut samples) = (Instant::now(), vec![round()?]);
        while !is_enough(samples.len(), start.elapsed().as_secs_f64()) {
            samples.push(round()?);
        }
        Ok(samples)
    };
    let first = phase(&|done, seconds| done >= least && seconds >= 0.2)?[0].whole;
    let before = process::cpu_time();
    let samples = phase(&|done, seconds| {
        done >= 300 || (done >= 10 && seconds >= 0.4) || (done >= least && seconds >= 1.0)
    })?;
    let mut row = summary(&samples, first);
    if let Some((before, after)) = before.zip(process::cpu_time()) {
        row.note("all_threads_ms", milliseconds((after - before) / samples.len() as u32));
    }
    Ok(row)
}

/// The times of a row, from at least one sample.
pub fn summary(samples: &[Sample], first_frame: Duration) -> Row {
    let percentile = |part: fn(&Sample) -> Duration, percent: usize| {
        let mut times: Vec<_> = samples.iter().map(part).collect();
        times.sort();
        milliseconds(times[(times.len() * percent).div_ceil(100) - 1])
    };
    Row {
        ms: percentile(|it| it.whole, 50),
        p99_ms: percentile(|it| it.whole, 99),
        cpu_ms: percentile(|it| it.cpu, 50),
        frames: samples.len(),
        first_frame_ms: milliseconds(first_frame),
        ..Row::default()
    }
}

/// To a tenth of a microsecond.
pub fn milliseconds(time: Duration) -> f64 {
    (time.as_nanos() / 100) as f64 / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(times: impl Iterator<Item = u64>) -> Vec<Sample> {
        times.map(Duration::from_millis).map(|whole| Sample { whole, cpu: whole / 2 }).collect()
    }

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let many = summary(&samples((1..=300).rev()), Duration::ZERO);
        assert_eq!((many.ms, many.p99_ms, many.cpu_ms), (150.0, 297.0, 75.0));
        let few = summary(&samples([2, 90, 1].into_iter()), Duration::ZERO);
        assert_eq!((few.ms, few.p99_ms), (2.0, 90.0));
    }
}
