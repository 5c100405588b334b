"""Whether clients and plugins still fit a DSH: its wire schemas, and a trial on another runtime."""
