//! The bytes that a URI stands for.

use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result, in_file};
use crate::file;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Hands the bytes to `decode`, whose errors then name the file if there is one.
pub(super) fn read<T>(
    uri: &str,
    owner: &Path,
    decode: impl FnOnce(Vec<u8>) -> Result<T>,
) -> Result<T> {
    if let Some((header, payload)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(','))
    {
        let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
        if header.ends_with(";base64") {
            bytes = BASE64
                .decode(bytes)
                .map_err(|error| Error::Invalid(format!("a data URI: {error}")))?;
        }
        return decode(bytes);
    }
    let reference = uri.strip_prefix("file://").unwrap_or(uri);
    if reference.contains("://") {
        return Err(Error::Unsupported(format!(
            "fetching `{uri}`; save the file beside the model"
        )));
    }
    let path = file::resolve(owner, &percent_decode_str(reference).decode_utf8_lossy());
    in_file(&path, || decode(file::read(&path)?))
}
