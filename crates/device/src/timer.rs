use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use crate::{Commands, Device, Error, Result, Ticket};

/// The timestamps in one query pool. A run with more laps takes more pools.
const POOL_SIZE: usize = 32;

/// The GPU time that one stretch of commands took.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lap {
    /// The name given to [`Timer::lap`].
    pub name: &'static str,
    /// The time since the previous lap, or since the start.
    pub time: Duration,
}

/// A stopwatch on the GPU, which is read without a stall.
///
/// Call [`start`](Self::start), then [`lap`](Self::lap) after each stretch of commands, and do so
/// again each frame. [`latest`](Self::latest) gives the newest run that has finished.
#[derive(Default)]
pub struct Timer {
    runs: VecDeque<Run>,
    spare: Vec<Arc<QueryPool>>,
    latest: Vec<Lap>,
}

struct Run {
    pools: Vec<Arc<QueryPool>>,
    /// One per timestamp; the first is the start.
    names: Vec<&'static str>,
    ticket: Ticket,
}

impl Timer {
    /// Starts a run.
    pub fn start(&mut self, commands: &mut Commands) -> Result<()> {
        let device = commands.gpu().device();
        device.require(&[(device.timestamp_bits() > 0, "timestamp queries")])?;
        self.collect()?;
        self.runs.push_back(Run {
            pools: Vec::new(),
            names: Vec::new(),
            ticket: commands.ticket(),
        });
        self.lap(commands, "")
    }

    /// Ends a lap of the current run. Without a run, it does nothing.
    pub fn lap(&mut self, commands: &mut Commands, name: &'static str) -> Result<()> {
        let Some(run) = self.runs.back_mut() else { return Ok(()) };
        let device = commands.gpu().device().clone();
        if run.names.len() == run.pools.len() * POOL_SIZE {
            // A pool is free once no recording holds it.
            let free = self.spare.iter().position(|pool| Arc::strong_count(pool) == 1);
            let pool = match free {
                Some(index) => self.spare.swap_remove(index),
                None => Arc::new(QueryPool::new(&device)?),
            };
            // SAFETY: no command refers to the pool.
            unsafe { pool.device.raw().reset_query_pool(pool.raw, 0, POOL_SIZE as u32) };
            run.pools.push(pool);
        }
        let pool = &run.pools[run.names.len() / POOL_SIZE];
        device.require_same(&pool.device)?;
        run.ticket = commands.ticket();
        let recording = commands.recording()?;
        recording.keep(pool.clone());
        let (stage, query) = (vk::PipelineStageFlags2::ALL_COMMANDS, run.names.len() % POOL_SIZE);
        // SAFETY: the query was reset and is written once, and the recording keeps its pool.
        unsafe {
            device.raw().cmd_write_timestamp2(recording.raw(), stage, pool.raw, query as u32)
        };
        run.names.push(name);
        Ok(())
    }

    /// The laps of the newest run that the GPU has finished; none before the first.
    pub fn latest(&mut self) -> Result<&[Lap]> {
        self.collect()?;
        if let Some(run) = self.runs.front().filter(|run| run.ticket.is_done() == Ok(true)) {
            self.latest = run.read()?.unwrap_or_default();
        }
        Ok(&self.latest)
    }

    /// Retires the runs that are over, except the current one, which may gain laps.
    fn collect(&mut self) -> Result<()> {
        while self.runs.len() > 1 {
            match self.runs[0].ticket.is_done() {
                Ok(false) => break,
                Ok(true) => self.latest = self.runs[0].read()?.unwrap_or_default(),
                Err(Error::NotSubmitted) => {}
                Err(other) => return Err(other),
            }
            self.spare.extend(self.runs.pop_front().into_iter().flat_map(|run| run.pools));
        }
        Ok(())
    }
}

impl Run {
    /// `None` if some of the run's commands have not run.
    fn read(&self) -> Result<Option<Vec<Lap>>> {
        let Some(QueryPool { device, .. }) = self.pools.first().map(|pool| &**pool) else {
            return Ok(None);
        };
        let mut ticks = vec![0u64; self.names.len()];
        for (pool, ticks) in self.pools.iter().zip(ticks.chunks_mut(POOL_SIZE)) {
            let flags = vk::QueryResultFlags::TYPE_64;
            // SAFETY: the range is within the pool, and the call does not wait.
            match unsafe { device.raw().get_query_pool_results(pool.raw, 0, ticks, flags) } {
                Err(vk::Result::NOT_READY) => return Ok(None),
                other => device.check(other)?,
            }
        }
        let mask = u64::MAX >> (64 - device.timestamp_bits());
        let period = f64::from(device.limits().core.timestamp_period);
        let laps = ticks.windows(2).zip(self.names.iter().skip(1)).map(|(pair, &name)| {
            let nanoseconds = (pair[1].wrapping_sub(pair[0]) & mask) as f64 * period;
            Lap { name, time: Duration::from_nanos(nanoseconds as u64) }
        });
        Ok(Some(laps.collect()))
    }
}

struct QueryPool {
    device: Device,
    raw: vk::QueryPool,
}

impl QueryPool {
    fn new(device: &Device) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(POOL_SIZE as u32);
        // SAFETY: `info` is complete and valid.
        let raw = device.create(|raw| unsafe { raw.create_query_pool(&info, None) })?;
        Ok(Self { device: device.clone(), raw })
    }
}

impl Drop for QueryPool {
    fn drop(&mut self) {
        // SAFETY: recordings that use the pool hold it until they have run.
        unsafe { self.device.raw().destroy_query_pool(self.raw, None) };
    }
}
