"""Every operation that a face offers. Results are typed; `to_json`, or else their fields, give the public JSON."""
