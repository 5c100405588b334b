# The `reins` permission mode is not declared here. host/seams/preset.js offers it for as long as Reins is loaded.
- insert:
    - id: reins
      name: dsh-reins
