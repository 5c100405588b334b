"""Programs that write, move and remove files."""

from dsh_reins.review.programs import archives, files, windows
from dsh_reins.review.programs.rows import Row, tool

ROWS = (
    Row(
        "mkdir mkfifo",
        tool("touch", "-pv -m= --parents --verbose --mode="),
        """
        workspace-write: mkdir -p a/b
        outside: mkdir ../a
        """,
    ),
    Row(
        "touch",
        tool("touch", "-achm -dtr= --no-create --date= --reference="),
        """
        workspace-write: touch a
        outside: touch ../a
        """,
    ),
    Row(
        "truncate",
        files.truncate,
        """
        workspace-write: truncate -s 0 a.log
        outside: truncate -s 0 ../a
        """,
    ),
    Row("dos2unix unix2dos", tool("write", "-kq --keepdate --quiet"), "workspace-write: dos2unix a"),
    Row(
        "rm unlink shred rimraf trash trash-put srm del-cli",
        files.remove,
        """
        workspace-write: rm 'app/[id]/page.tsx'
        workspace-write: rm -rf build
        loses-work: rm -rf src
        loses-work: rm src/*.py
        loses-work: rm -rf .
        loses-work: rm -rf .gi?
        loses-work: rm build.*
        destroys-outside: rm -rf ../other
        """,
    ),
    Row(
        "cp mv ln install",
        files.transfer,
        """
        workspace-write: ln -s ../lib src/lib
        workspace-write: cp a b
        secret: cp .env copy.txt
        loses-work: mv src /tmp/
        plants: cp x .git/hooks/pre-commit
        plants: cp -r template/. .
        outside: cp --target ../a b
        link: ln -s ~/notes n
        link: ln ~/notes n
        """,
    ),
    Row(
        "chmod chown chgrp chattr setfacl",
        files.permissions,
        """
        workspace-write: chmod +x a.sh
        system: chmod 777 a
        """,
    ),
    Row(
        "gzip gunzip bzip2 bunzip2 xz unxz zstd",
        archives.compress,
        """
        workspace-write: gzip a
        outside: gzip ../a
        """,
    ),
    Row(
        "tar bsdtar gtar",
        archives.tar,
        """
        workspace-write: tar xzf a.tgz -C vendor
        not-understood: tar xf a --to-command=sh
        """,
    ),
    Row("rmdir", files.remove_empty, "workspace-write: rmdir a"),
    Row(
        "rsync",
        files.rsync,
        """
        workspace-write: rsync -a src/ build/
        remote: rsync a h:b
        """,
    ),
    Row(
        "dd",
        files.dd,
        """
        workspace-write: dd if=a of=b
        outside: dd if=a of=~/b
        """,
    ),
    Row("mktemp", files.mktemp, "workspace-write: mktemp -d"),
    Row(
        "tee",
        files.tee,
        """
        workspace-write: tee a.log
        outside: tee -a ../a
        """,
    ),
    Row(
        "zip",
        archives.zip_files,
        """
        workspace-write: zip -r a.zip src
        outside: zip ../a.zip a
        """,
    ),
    Row(
        "unzip",
        archives.unzip,
        """
        read-only: unzip -l a.zip
        outside: unzip a.zip -d ..
        """,
    ),
    Row(
        "patch",
        files.patch,
        """
        project +write: patch -p1 -i a.patch
        loses-work +write: patch -R -p1 -i a.patch
        not-understood +write: patch -d .. -i a.patch
        """,
    ),
    Row("where", windows.where, "read-only: where git"),
    Row("findstr", windows.findstr, "read-only: findstr TODO a"),
    Row("robocopy xcopy", windows.robocopy, "not-understood: robocopy a b"),
    Row("icacls takeown attrib cacls", windows.permissions, "system: icacls a /grant x:F"),
)
