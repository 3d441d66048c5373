// swift-tools-version: 5.9
// UniFFI's Swift does not compile under the MainActor isolation that new Xcode targets have by default. In a package of
// its own, it is compiled without that setting.
import PackageDescription

let package = Package(
    name: "Loa",
    platforms: [.iOS(.v13)],
    products: [.library(name: "Loa", targets: ["Loa"])],
    targets: [
        .binaryTarget(name: "LoaFFI", path: "LoaFFI.xcframework"),
        .target(name: "Loa", dependencies: ["LoaFFI"]),
    ]
)
