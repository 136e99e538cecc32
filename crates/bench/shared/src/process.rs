//! What this process has used, where the system is Linux.

use std::fs;
use std::time::Duration;

/// The most resident memory since the last [`forget_peak`].
pub fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// Lowers the peak to what is resident now.
pub fn forget_peak() {
    // Where this fails, the peak is too high, or is not known at all.
    fs::write("/proc/self/clear_refs", "5").ok();
}

/// The time that all threads have run, in steps of 10 ms.
pub fn cpu_time() -> Option<Duration> {
    let status = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let ticks = user_and_system.map(|it| it.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some(Duration::from_millis(10 * ticks))
}
