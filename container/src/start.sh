# A container's command. Its arguments are the bridge's port, the socket to bridge to, and Chrome's flags.
# If MUNIVERSE_FILES_BYTES is set, its input starts with a tar archive of that size, to unpack in /tmp.
# It first prints `bridged` or `isolated` and a NUL; after that, its input and output are DevTools.
port=$1 socket=$2
shift 2

for name in chromium-headless-shell chrome-headless-shell headless-shell chromium google-chrome; do
  browser=$(command -v $name) && break
done || { echo "the image has no headless shell or Chrome on its PATH" >&2; exit 1; }

if [ -n "$MUNIVERSE_FILES_BYTES" ]; then
  head -c "$MUNIVERSE_FILES_BYTES" | { tar -x -C /tmp && cat >/dev/null; } ||
    { echo 'the image needs `head` and `tar` to take our fonts; add them, or set `fonts` to "system"' >&2; exit 1; }
fi

if socat -u /dev/null "UNIX-CONNECT:$socket" 2>/dev/null; then
  socat -b 262144 "TCP-LISTEN:$port,bind=127.0.0.1,fork,nodelay,backlog=1024" "UNIX-CONNECT:$socket" >/dev/null &
  socat -u /dev/null "TCP:127.0.0.1:$port,retry=500,interval=0.01" && printf 'bridged\0'
else
  printf 'isolated\0'
fi

# The input closes when the owner ends, however it ends. `cat` notices even if the browser is stalled.
{ cat; kill $$; } | { "$browser" "$@" 3<&0 4>&1 </dev/null >&2; echo "muniverse: the browser exited" >&2; kill $$; }
