# Each pipeline is named for what it must count, as "read CALLS BYTES, write CALLS BYTES".
[.pipelines[1:][] | {name, counted: (.offload | del(.host_ns) | to_entries | sort_by(.key)
  | map(select(.value.calls > 0) | "\(.key) \(.value.calls) \(.value.bytes)") | join(", "))}]
| (.[] | select(.name != .counted) | "\(.name): counted \(.counted)"),
  "\(map(select(.name == .counted)) | length) are right"
