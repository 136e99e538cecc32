//! Writes small KTX2 files.

/// With an empty data format descriptor, which the Vulkan format makes redundant.
pub fn ktx_file(format: u32, size: [u32; 2], supercompression: u32, levels: &[&[u8]]) -> Vec<u8> {
    let descriptor = 80 + 24 * levels.len() as u32;
    let header = [format, 1, size[0], size[1], 0, 0, 1, levels.len() as u32, supercompression];
    let sections = [descriptor, 4, 0, 0, 0, 0, 0, 0];
    let mut bytes = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    bytes.extend(header.iter().chain(&sections).flat_map(|word| word.to_le_bytes()));
    let mut offset = u64::from(descriptor) + 4;
    for length in levels.iter().map(|level| level.len() as u64) {
        bytes.extend([offset, length, length].iter().flat_map(|word| word.to_le_bytes()));
        offset += length;
    }
    [bytes, 4_u32.to_le_bytes().to_vec(), levels.concat()].concat()
}
