//! Where Docker's clients and kaniko look for registry credentials.

use crate::kubernetes::pod::Container;

/// The variable that names the folder of [`CONFIG_FILE`].
pub const CONFIG_VARIABLE: &str = "DOCKER_CONFIG";
pub const CONFIG_FILE: &str = "config.json";
/// What kaniko's images set that variable to.
const KANIKOS_FOLDER: &str = "/kaniko/.docker";

/// kaniko's folder, if the container mounts something there and names no other.
pub fn kanikos_folder(container: &Container) -> Option<&'static str> {
    let mut paths = container.volume_mounts.iter().map(|mount| &*mount.mount_path);
    let is_mounted = paths.any(|path| path.strip_suffix('/').unwrap_or(path) == KANIKOS_FOLDER);
    (is_mounted && !container.sets(CONFIG_VARIABLE)).then_some(KANIKOS_FOLDER)
}
