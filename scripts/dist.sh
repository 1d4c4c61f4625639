#!/bin/sh
# Builds the release archives, the Debian packages and their checksums into dist/.
# usage: dist.sh VERSION OS/ARCH...
set -eu
version=$1
shift
rm -rf dist
mkdir -p dist/completions
for shell in bash zsh fish; do
	go run ./cmd/tabrepl completion $shell >dist/completions/tabrepl.$shell
done

debian() {
	root=dist/deb
	install -D -m 755 "$folder/tabrepl" $root/usr/bin/tabrepl
	install -D -m 644 dist/completions/tabrepl.bash $root/usr/share/bash-completion/completions/tabrepl
	install -D -m 644 dist/completions/tabrepl.fish $root/usr/share/fish/vendor_completions.d/tabrepl.fish
	install -D -m 644 LICENSE $root/usr/share/doc/tabrepl/copyright
	cp -R README.md docs tabrepl.d.ts $root/usr/share/doc/tabrepl/
	mkdir $root/DEBIAN
	cat >$root/DEBIAN/control <<-EOF
		Package: tabrepl
		Version: $version
		Architecture: $arch
		Maintainer: The tabrepl authors
		Section: web
		Recommends: chromium | google-chrome-stable
		Description: persistent JavaScript REPL for driving Chrome
	EOF
	dpkg-deb --root-owner-group -Zgzip --build $root "dist/tabrepl_${version}_$arch.deb" >/dev/null
	rm -r $root
}

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=tabrepl_${version}_${os}_$arch
	folder=dist/$name
	mkdir "$folder"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags="-s -w -X main.version=$version" -o "$folder" ./cmd/tabrepl
	cp -R LICENSE README.md docs tabrepl.d.ts dist/completions "$folder"
	case $os in
	windows) (cd dist && zip -qr "$name.zip" "$name") ;;
	*) tar -C dist -czf "$folder.tar.gz" "$name" ;;
	esac
	[ "$os" != linux ] || debian
	rm -r "$folder"
done
rm -r dist/completions
(cd dist && shasum -a 256 tabrepl_* >SHA256SUMS && cat SHA256SUMS)
